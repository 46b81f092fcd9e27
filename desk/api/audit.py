"""The audit log."""

from datetime import datetime
from typing import Annotated

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ...schemas.posts import ShortText
from ...services.audit import Action, latest_actions
from ..roles import Editor
from ..state import Desk
from .inputs import Input, Moment

router = APIRouter(tags=["people"])


class Auditing(Input):
    actor: ShortText | None = None
    action: ShortText | None = None
    target: ShortText | None = None
    before: Moment | None = None
    limit: int = Field(100, ge=1, le=1_000)


class Actions(BaseModel):
    actions: list[Action]
    claims: dict[str, str] = Field(description="The text of each claim that is a target, if still stored")
    next_before: datetime | None = Field(description="Give it as `before` for the next page")


@router.get("/audit")
def list_actions(desk: Desk, _: Editor, asked: Annotated[Auditing, Query()]) -> Actions:
    """Newest first."""
    exactly = asked.model_dump(include={"actor", "action", "target"})
    found = latest_actions(desk.resources, limit=asked.limit + 1, before=asked.before, **exactly)
    shown = found[: asked.limit]
    ids = {each.target for each in shown if each.target and each.action.startswith("claim.")}
    claims = {id_: each.text for id_, each in desk.store.get_verdicts(list(ids)).items()}
    return Actions(
        actions=shown, claims=claims, next_before=shown[-1].at if len(found) > len(shown) else None
    )
