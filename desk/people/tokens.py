"""The secrets that browsers and scripts send in place of a password. Only their digests are stored."""

import secrets
from datetime import timedelta
from typing import TYPE_CHECKING, Literal

from ...schemas import BadRecordError
from ...schemas.base import Record, Timestamp, digest, now
from ...schemas.verdicts import Role
from ...store.repositories import Query, RecordKind
from ...streams.resources import Resources

if TYPE_CHECKING:
    from .accounts import Account

Kind = Literal["session", "script"]
PREFIX = "cst_"
MAX_SCRIPT_TOKENS = 50  # of one account


class Token(Record):
    id: str  # the secret's digest
    kind: Kind
    account_id: str
    account: str
    label: str
    role: Role  # the most that it may do, whatever its account may
    created_at: Timestamp
    expires_at: Timestamp | None


TOKENS = RecordKind("tokens", 1, Token, keywords=("account_id", "kind"), numbers=("created_at", "expires_at"))


class Tokens:
    def __init__(self, resources: Resources) -> None:
        self._repository = resources.repository(TOKENS)

    def issue(
        self, account: "Account", kind: Kind, *, role: Role, days: float | None, label: str = ""
    ) -> tuple[Token, str]:
        """Also gives the secret, which cannot be had again."""
        self._repository.remove(Query(below={"expires_at": now()}))
        if kind == "script" and len(self.of_scripts(account.id)) >= MAX_SCRIPT_TOKENS:
            raise BadRecordError(f"An account may have {MAX_SCRIPT_TOKENS} tokens. Revoke one first.")
        secret = PREFIX + secrets.token_urlsafe(32)
        token = Token(
            id=digest(secret),
            kind=kind,
            account_id=account.id,
            account=account.name,
            label=label,
            role=role,
            created_at=now(),
            expires_at=now() + timedelta(days=days) if days else None,
        )
        self._repository.put({token.id: token})
        return token, secret

    def with_secret(self, secret: str) -> Token | None:
        token = self._repository.get([digest(secret)]).get(digest(secret))
        return token if token and _is_current(token) else None

    def of_scripts(self, account_id: str | None = None) -> list[Token]:
        """One account's, or everyone's."""
        among = {"kind": ["script"], **({"account_id": [account_id]} if account_id else {})}
        return list(filter(_is_current, self._repository.find(Query(among), by="created_at")))

    def revoke(self, token_id: str) -> None:
        self._repository.put({token_id: None})

    def revoke_all(self, account_id: str, *kinds: Kind) -> None:
        self._repository.remove(Query(among={"account_id": [account_id], "kind": kinds}))


def _is_current(token: Token) -> bool:
    return token.expires_at is None or now() < token.expires_at
