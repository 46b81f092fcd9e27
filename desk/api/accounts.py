"""The people of the desk."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ...schemas.verdicts import Role
from ..errors import DeskError
from ..people.accounts import Account, changes_in_words
from ..roles import Admin
from ..state import Desk
from .inputs import Input, Name, Password

router = APIRouter(prefix="/accounts", tags=["people"])


class Person(BaseModel):
    name: str
    role: Role
    disabled: bool
    has_password: bool
    created_at: datetime

    @staticmethod
    def of(account: Account) -> "Person":
        return Person(**dict(account), has_password=account.password_hash is not None)


class People(BaseModel):
    accounts: list[Person]


class NewAccount(Input):
    name: Name
    role: Role | None = Field(None, description="Default: `admin` for the first account, then `reviewer`")
    password: Password | None = Field(None, description="Leave it out for someone whom the proxy signs in")


class AccountChange(Input):
    role: Role | None = None
    password: Password | None = None
    disabled: bool | None = None


@router.get("")
def list_accounts(desk: Desk) -> People:
    return People(accounts=list(map(Person.of, desk.accounts.all())))


@router.post("", status_code=201)
def add_account(desk: Desk, who: Admin, asked: NewAccount) -> Person:
    """Once there is an account, everyone must sign in."""
    if who.caller.via == "open" and asked.password is None:
        raise DeskError(422, "password: the first account needs one, or nobody could sign in")
    account = desk.accounts.add(asked.name, asked.role, asked.password)
    who.did("account.add", account.name, account.role)
    return Person.of(account)


@router.patch("/{name}")
def change_account(desk: Desk, who: Admin, name: str, asked: AccountChange) -> Person:
    account = desk.accounts.change(name, **dict(asked))
    who.did("account.change", account.name, changes_in_words(**dict(asked)))
    return Person.of(account)


@router.delete("/{name}", status_code=204)
def remove_account(desk: Desk, who: Admin, name: str) -> None:
    """Its rulings keep its name."""
    who.did("account.remove", desk.accounts.remove(name).name)
