"""Tokens for scripts. Each acts in the name of the account that made it."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel, Field

from ...schemas.verdicts import Role
from ..errors import DeskError
from ..people.tokens import Token
from ..roles import Actor, Reviewer
from ..state import Desk, DeskState
from .inputs import Input, Name

router = APIRouter(prefix="/tokens", tags=["people"])


class ScriptToken(BaseModel):
    id: str
    account: str
    label: str
    role: Role
    created_at: datetime
    expires_at: datetime | None


class ScriptTokens(BaseModel):
    tokens: list[ScriptToken]


class NewToken(Input):
    label: Name = Field(description="What it is for")
    role: Role = Field("reviewer", description="No higher than your own")
    days: float | None = Field(None, gt=0, le=3_650, description="Default: until it is revoked")


class Issued(BaseModel):
    token: ScriptToken
    secret: str = Field(description="It is given only this once")


def _visible_to(desk: DeskState, who: Actor) -> list[Token]:
    own = who.caller.account if who.caller.role != "admin" else None
    return desk.accounts.tokens.of_scripts(own.id if own else None)


@router.get("")
def list_tokens(desk: Desk, who: Reviewer) -> ScriptTokens:
    """Your own; for an administrator, everyone's."""
    return ScriptTokens(tokens=[ScriptToken(**dict(each)) for each in _visible_to(desk, who)])


@router.post("", status_code=201)
def add_token(desk: Desk, who: Reviewer, asked: NewToken) -> Issued:
    # Or a token that leaked could leave heirs, which revoking it would miss.
    if not who.caller.account or who.caller.via == "token":
        raise DeskError(403, "Only a person who is signed in to an account can make a token.")
    who.require(asked.role)
    token, secret = desk.accounts.tokens.issue(who.caller.account, "script", **dict(asked))
    who.did("token.add", token.id, f"{token.label}, {token.role}")
    return Issued(token=ScriptToken(**dict(token)), secret=secret)


@router.delete("/{token_id}", status_code=204)
def revoke_token(desk: Desk, who: Reviewer, token_id: str) -> None:
    if not (token := next((each for each in _visible_to(desk, who) if each.id == token_id), None)):
        raise DeskError(404, "You have no such token.")
    desk.accounts.tokens.revoke(token.id)
    who.did("token.revoke", token.id, f"{token.label}, of {token.account}")
