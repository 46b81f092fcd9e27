"""Signing in and out, and who is signed in."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ...evidence.settings import listed
from ...schemas import Label
from ...schemas.verdicts import Role
from ...services.audit import Via, record_action
from ..errors import DeskError
from ..people.accounts import Account
from ..people.callers import SignInError
from ..roles import Reviewer
from ..state import Desk, DeskState
from .inputs import Input, Name, Password

router = APIRouter(tags=["people"])


class SigningIn(Input):
    name: Name
    password: Password


class NewPassword(Input):
    current: Password
    new: Password


class Session(BaseModel):
    token: str = Field(description="Send it as `Authorization: Bearer TOKEN`")


class Me(BaseModel):
    name: str | None = Field(description="Null without an account")
    role: Role
    via: Via
    sign_off: bool = Field(description="Whether a reviewer's rulings wait for an editor")
    ratings: dict[str, Label] = Field(description="The desk's own rating words")
    look_further: list[str] = Field(description="The services that a claim's words may be sent to")


def _session(desk: DeskState, account: Account) -> Session:
    days = desk.settings.desk_session_days  # and no cap on the role, so that a promotion holds at once
    return Session(token=desk.accounts.tokens.issue(account, "session", role="admin", days=days)[1])


@router.post("/session", status_code=201)
def sign_in(desk: Desk, asked: SigningIn) -> Session:
    """The one route that needs no token, once the desk has an account."""
    with desk.attempts.attempt(asked.name):
        if not (account := desk.accounts.with_password(asked.name, asked.password)):
            if known := desk.accounts.get(asked.name):  # any other name may be a mistyped password
                record_action(desk.resources, None, "password", "session.refused", known.name)
            raise SignInError("password", "The name or the password is wrong, or the account is disabled.")
    record_action(desk.resources, account.name, "password", "session.start", account.name)
    return _session(desk, account)


@router.delete("/session", status_code=204)
def sign_out(desk: Desk, who: Reviewer) -> None:
    if who.caller.via == "password" and who.caller.token_id:
        desk.accounts.tokens.revoke(who.caller.token_id)
        who.did("session.end", who.name)


@router.get("/me")
def get_me(desk: Desk, who: Reviewer) -> Me:
    return Me(
        name=who.name,
        role=who.caller.role,
        via=who.caller.via,
        look_further=listed(desk.settings.look_further),
        sign_off=desk.settings.desk_sign_off,
        ratings=desk.settings.desk_ratings,
    )


@router.put("/me/password")
def change_password(desk: Desk, who: Reviewer, asked: NewPassword) -> Session:
    """Ends the account's sessions, and gives a new one."""
    if not who.name:
        raise DeskError(403, "You are not signed in to an account.")
    with desk.attempts.attempt(who.name):
        if not desk.accounts.with_password(who.name, asked.current):
            raise DeskError(403, "The current password is wrong.")
    account = desk.accounts.change(who.name, password=asked.new)
    who.did("account.change", who.name, "new password")
    return _session(desk, account)
