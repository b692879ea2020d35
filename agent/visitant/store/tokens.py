"""API tokens, single-use login links and the browser sessions that they start. Only hashes are stored."""

import hashlib
import secrets
from dataclasses import dataclass, fields
from datetime import datetime, timedelta
from typing import Literal

from sqlalchemy import ColumnElement, or_, select

from visitant.store.database import Database
from visitant.store.tables import now, tokens

Role = Literal["read", "admin"]
Kind = Literal["api", "link", "session"]


@dataclass(frozen=True)
class Token:
    id: str
    """Not secret: it names the token in lists and in the audit log."""
    kind: Kind
    role: Role
    label: str
    created: datetime
    expires: datetime | None


def _digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Tokens:
    def __init__(self, database: Database) -> None:
        self._database = database

    def issue(
        self, kind: Kind, role: Role, label: str = "", lifetime: timedelta | None = None
    ) -> tuple[Token, str]:
        """The token and its secret, which cannot be read again."""
        secret, created = f"vst_{secrets.token_urlsafe(32)}", now()
        expires = None if lifetime is None else created + lifetime
        token = Token(secrets.token_hex(6), kind, role, label, created, expires)
        with self._database.write() as connection:
            connection.execute(tokens.delete().where(tokens.c.expires <= created))
            connection.execute(tokens.insert(), {**vars(token), "digest": _digest(secret)})
        return token, secret

    def check(self, secret: str, kind: Kind) -> Token | None:
        return next(iter(self._valid(tokens.c.digest == _digest(secret), tokens.c.kind == kind)), None)

    def redeem(self, link_secret: str, lifetime: timedelta) -> tuple[Token, str] | None:
        """Spends a login link on a session of the same role."""
        if not self.check(link_secret, "link"):  # so that wrong guesses never hold the write lock
            return None
        with self._database.write():
            link = self.check(link_secret, "link")
            if link is None:
                return None
            self.revoke(link.id)
            return self.issue("session", link.role, link.label, lifetime)

    def valid(self) -> list[Token]:
        return self._valid()

    def revoke(self, token_id: str) -> bool:
        with self._database.write() as connection:
            return bool(connection.execute(tokens.delete().where(tokens.c.id == token_id)).rowcount)

    def _valid(self, *conditions: ColumnElement[bool]) -> list[Token]:
        query = (
            select(*(tokens.c[field.name] for field in fields(Token)))
            .where(or_(tokens.c.expires.is_(None), tokens.c.expires > now()), *conditions)
            .order_by(tokens.c.created, tokens.c.id)
        )
        with self._database.read() as connection:
            return [Token(*row) for row in connection.execute(query)]
