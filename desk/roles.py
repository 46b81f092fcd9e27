"""How a route demands a role, and writes to the audit log.

def remove_thing(desk: Desk, who: Editor, thing_id: str) -> None:
    ...
    who.did("thing.remove", thing_id)
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Annotated, Self

from fastapi import Depends, Request

from ..schemas.verdicts import Role
from ..services.audit import record_action
from .errors import DeskError
from .people.accounts import is_at_least
from .people.callers import Caller
from .state import Desk, DeskState

_WHO = {"reviewer": "a reviewer", "editor": "an editor", "admin": "an administrator"}


@dataclass(frozen=True)
class Actor:
    desk: DeskState
    caller: Caller
    name: str | None  # None for someone without an account, until they sign

    @property
    def role(self) -> Role | None:
        """None without an account."""
        return self.caller.role if self.caller.account else None

    @property
    def signature(self) -> str:
        if not self.name:
            raise DeskError(422, "reviewer: give your name")
        return self.name

    def did(self, action: str, target: str | None = None, detail: str | None = None) -> None:
        """Call it once the action has succeeded. Give no secret, and no words of a post. It blocks."""
        record_action(self.desk.resources, self.name, self.caller.via, action, target, detail)

    def require(self, role: Role) -> None:
        if not is_at_least(self.caller.role, role):
            raise DeskError(403, f"Only {_WHO[role]} may do this, and you act as {_WHO[self.caller.role]}.")

    def signing(self, name: str | None) -> Self:
        """An account signs its own name, whatever it gives. Others may give any name that is no account's."""
        if self.caller.account:
            return self
        named = replace(self, name=name)
        if self.desk.accounts.get(named.signature):
            raise DeskError(403, "That name belongs to an account. Sign in to use it.")
        return named


def _at_least(role: Role) -> Callable[[Request, DeskState], Awaitable[Actor]]:
    async def actor(request: Request, desk: Desk) -> Actor:
        caller: Caller = request.state.caller
        found = Actor(desk, caller, caller.account.name if caller.account else None)
        found.require(role)
        return found

    return actor


Reviewer = Annotated[Actor, Depends(_at_least("reviewer"))]
Editor = Annotated[Actor, Depends(_at_least("editor"))]
Admin = Annotated[Actor, Depends(_at_least("admin"))]
