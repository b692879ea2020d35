"""Tokens for the API, as the CLI and the API itself make and revoke them."""

from visitant.people.lookup import NotFound
from visitant.people.names import clean_name
from visitant.store.records import Records
from visitant.store.tokens import Role, Token
from visitant.text import printable


def create_token(records: Records, role: Role, label: str) -> tuple[Token, str]:
    """The token and its secret."""
    return records.tokens.issue("api", role, label.strip() and clean_name(label))


def revoke_token(records: Records, token_id: str) -> None:
    if not records.tokens.revoke(printable(token_id)):
        raise NotFound("No token has that id. `visitant token list` shows them.")
