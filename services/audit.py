"""Who did what, and when. An entry holds no words of a post, so a deleted post leaves nothing here."""

import secrets
from datetime import datetime
from typing import Literal

from pydantic import Field

from ..schemas.base import Record, Timestamp, now
from ..store.repositories import Query, RecordKind
from ..streams.resources import Resources

Via = Literal["password", "proxy", "token", "desk_token", "open", "terminal"]
_MAX_CHARS = 500


class Action(Record):
    id: str
    at: Timestamp
    actor: str | None = Field(description="Null if someone without an account gave no name")
    via: Via = Field(description="How they were known. With the last three, the name is only their word")
    action: str = Field(description="Such as `claim.rule`")
    target: str | None = Field(description="The id or name of what it was done to")
    detail: str | None


AUDIT = RecordKind("audit", 1, Action, keywords=("actor", "action", "target"), numbers=("at",))


def record_action(
    resources: Resources,
    actor: str | None,
    via: Via,
    action: str,
    target: str | None = None,
    detail: str | None = None,
) -> None:
    entry = Action(
        id=secrets.token_hex(12),
        at=now(),
        actor=_storable(actor),
        via=via,
        action=action,
        target=_storable(target),
        detail=_storable(detail),
    )
    resources.repository(AUDIT).put({entry.id: entry})


def latest_actions(
    resources: Resources, *, limit: int, before: datetime | None = None, **exactly: str | None
) -> list[Action]:
    """Newest first. `exactly` may name an actor, an action and a target."""
    query = Query(
        among={name: [value] for name, value in exactly.items() if value},
        below={"at": before} if before else {},
    )
    return resources.repository(AUDIT).find(query, by="at", descending=True, limit=limit)


def _storable(text: str | None) -> str | None:
    return text[:_MAX_CHARS].encode("utf-8", "replace").decode() if text else None
