"""Accounts: a name, a role and the hash of a password."""

import secrets
import unicodedata
from functools import cache
from typing import Any, get_args

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError
from pydantic import Field

from ...schemas import BadRecordError
from ...schemas.base import Record, Timestamp, digest, now
from ...schemas.verdicts import Role
from ...store.repositories import RecordKind
from ...streams.resources import Resources
from .tokens import Tokens

MAX_NAME_CHARS = 100
PASSWORD_CHARS = range(10, 1_001)
ROLES: tuple[Role, ...] = get_args(Role)  # each may do all that those before it may

_HASHER = PasswordHasher()


class NoSuchAccountError(BadRecordError):
    pass


class Account(Record):
    id: str  # a name that is given out again does not inherit the tokens
    name: str
    role: Role
    password_hash: str | None = Field(None, repr=False)  # None: it has only the proxy, or tokens
    disabled: bool = False
    created_at: Timestamp

    @property
    def key(self) -> str:
        return key_of(self.name)

    @property
    def administers(self) -> bool:
        return self.role == "admin" and not self.disabled


ACCOUNTS = RecordKind("accounts", 1, Account, numbers=("created_at",))


def key_of(name: str) -> str:
    """Names that differ only in case or spacing are one name."""
    return digest(" ".join(unicodedata.normalize("NFKC", name).casefold().split()))


def is_at_least(role: Role, needed: Role) -> bool:
    return ROLES.index(role) >= ROLES.index(needed)


def changes_in_words(role: Role | None, password: str | None, disabled: bool | None) -> str:
    state = None if disabled is None else "disabled" if disabled else "enabled"
    return ", ".join(filter(None, (role, password and "new password", state)))


class Accounts:
    def __init__(self, resources: Resources) -> None:
        self._repository = resources.repository(ACCOUNTS)
        self.tokens = Tokens(resources)

    def exist(self) -> bool:
        return bool(self._repository.find(limit=1))

    def all(self) -> list[Account]:
        return sorted(self._repository.find(), key=lambda each: each.name.casefold())

    def get(self, name: str) -> Account | None:
        return self._repository.get([key_of(name)]).get(key_of(name))

    def named(self, name: str) -> Account:
        if account := self.get(name):
            return account
        raise NoSuchAccountError(f"There is no account named {name[:MAX_NAME_CHARS]!r}.")

    def add(self, name: str, role: Role | None, password: str | None) -> Account:
        """Without a role, the first account is an administrator, and the rest are reviewers."""
        is_first = not self.exist()
        if is_first and role not in (None, "admin"):
            raise BadRecordError("The first account must be an administrator, who can make the others.")
        new = _new_account(name, role or ("admin" if is_first else "reviewer"), password)
        if not self._create(new):
            raise BadRecordError(f"There is already an account named {new.name!r}.")
        return new

    def enrol(self, name: str) -> Account:
        """A reviewer's account for someone whom the proxy has let in, unless they have one by now."""
        self._create(_new_account(name, "reviewer", None))
        return self.named(name)

    def change(
        self,
        name: str,
        *,
        role: Role | None = None,
        password: str | None = None,
        disabled: bool | None = None,
    ) -> Account:
        """A new password signs the account out everywhere. Its scripts' tokens go on working."""
        account = self.named(name)
        given = {"role": role, "disabled": disabled, "password_hash": _hashed(password)}
        changes: dict[str, Any] = {field: value for field, value in given.items() if value is not None}
        if not account.model_copy(update=changes).administers:
            self._keep_an_administrator(account)
        self._repository.update(
            [account.key], lambda held: {key: each.model_copy(update=changes) for key, each in held.items()}
        )
        if password is not None or disabled:
            self.tokens.revoke_all(account.id, "session")
        return self.named(name)

    def remove(self, name: str, *, even_the_last: bool = False) -> Account:
        """With no account left, a desk on loopback is open to all again."""
        account = self.named(name)
        if not (even_the_last and len(self.all()) == 1):
            self._keep_an_administrator(account)
        self._repository.put({account.key: None})
        self.tokens.revoke_all(account.id, "session", "script")
        return account

    def with_password(self, name: str, password: str) -> Account | None:
        """It takes as long for a name that has no account, so that the time tells nobody which do."""
        account = self.get(name)
        try:
            _HASHER.verify((account and account.password_hash) or _decoy(), _encoded(password))
        except VerificationError:
            return None
        return account if account and not account.disabled else None

    def _create(self, new: Account) -> bool:
        return bool(self._repository.update([new.key], lambda held: {} if held else {new.key: new}))

    def _keep_an_administrator(self, leaving: Account) -> None:
        if leaving.administers and sum(each.administers for each in self.all()) == 1:
            raise BadRecordError(f"{leaving.name} is the only administrator. Make another one first.")


def _new_account(name: str, role: Role, password: str | None) -> Account:
    name = " ".join(name.split())
    is_plain = name.isprintable() and "/" not in name and any(map(str.isalnum, name))
    if not is_plain or len(name) > MAX_NAME_CHARS:
        raise BadRecordError(
            f"A name needs a letter or a digit, and may have {MAX_NAME_CHARS} printable characters but no /."
        )
    return Account(
        id=secrets.token_hex(12), name=name, role=role, password_hash=_hashed(password), created_at=now()
    )


def _hashed(password: str | None) -> str | None:
    if password is None:
        return None
    if len(password) not in PASSWORD_CHARS:
        raise BadRecordError(f"A password needs {PASSWORD_CHARS[0]} to {PASSWORD_CHARS[-1]:,} characters.")
    return _HASHER.hash(_encoded(password))


def _encoded(password: str) -> bytes:
    """Keyboards differ in how they compose an accent."""
    return unicodedata.normalize("NFKC", password).encode("utf-8", "replace")


@cache
def _decoy() -> str:
    return _HASHER.hash(secrets.token_bytes(32))
