"""Who may use the API, and the log of what they did."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from visitant.config.settings import History
from visitant.events import Timestamp
from visitant.people import access
from visitant.store.audit import Action
from visitant.store.tokens import Kind, Role
from visitant.web.api.common import ADMIN_ONLY, MAX_NUMBER, Caller, Model, PathId, TheSite
from visitant.web.guard import cookie_name

router = APIRouter()


class Token(Model):
    id: str
    kind: Kind
    role: Role
    label: str
    created: Timestamp
    expires: Timestamp | None


class Session(Model):
    token: Token
    agent: str
    device: str
    history: History
    problems: list[str]
    """What keeps the agent from delivering events now."""


class NewToken(Model):
    role: Role = "read"
    label: str = ""


class Issued(Model):
    token: Token
    secret: str
    """It cannot be read again."""


class AuditEntry(Model):
    id: int
    time: Timestamp
    actor: str
    """`cli`, or a token's id."""
    action: Action
    person_id: str | None
    photos: int


@router.get("/session")
async def get_session(site: TheSite, caller: Caller) -> Session:
    """The caller's token, and the agent that it has reached."""
    return Session(
        token=Token.model_validate(caller),
        agent=site.settings.agent,
        device=site.engine.device,
        history=site.settings.history,
        problems=site.problems(),
    )


@router.delete("/session", status_code=204)
def log_out(site: TheSite, caller: Caller, request: Request, response: Response) -> None:
    """Revokes the caller's own token."""
    site.records.tokens.revoke(caller.id)
    response.delete_cookie(cookie_name(request), path="/api")


@router.get("/tokens", dependencies=ADMIN_ONLY)
def list_tokens(site: TheSite) -> list[Token]:
    """API tokens, unused login links and browsers that are logged in."""
    return [Token.model_validate(token) for token in site.records.tokens.valid()]


@router.post("/tokens", status_code=201)
def create_token(site: TheSite, wanted: NewToken) -> Issued:
    token, secret = access.create_token(site.records, wanted.role, wanted.label)
    return Issued(token=Token.model_validate(token), secret=secret)


@router.delete("/tokens/{token_id}", status_code=204)
def revoke_token(site: TheSite, token_id: PathId) -> None:
    access.revoke_token(site.records, token_id)


@router.get("/audit", dependencies=ADMIN_ONLY)
def list_audit(
    site: TheSite,
    before: Annotated[
        int | None, Query(ge=0, le=MAX_NUMBER, description="The id that ended the page before.")
    ] = None,
    limit: Annotated[int, Query(ge=1, le=1000)] = 50,
) -> list[AuditEntry]:
    """Enrolments, changes, exports and erasures, newest first."""
    return [AuditEntry.model_validate(entry) for entry in site.records.audit.page(before, limit)]
