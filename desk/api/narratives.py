"""Narratives, and how each spread."""

from collections.abc import Sequence
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ...schemas import Label
from ...schemas.narratives import Narrative
from ...store.search import MAX_DEPTH
from ..errors import DeskError
from ..spread import Spread, spread_of
from ..state import Desk, DeskState
from .inputs import Input, Moment

router = APIRouter(tags=["narratives"])


class Ranking(Input):
    order: Literal["top", "rising"] = "top"
    verdict: list[Label] = Field([], max_length=4)
    since: Moment | None = Field(
        None, description="`top` counts the posts since then; `rising` defaults to an hour ago"
    )
    limit: int = Field(50, ge=1, le=200)
    offset: int = Field(0, ge=0, lt=MAX_DEPTH)


class RankedNarrative(Narrative):
    posts_in_period: int | None = Field(None, description="If they are ranked by the posts since a time")


class Ranked(BaseModel):
    narratives: list[RankedNarrative]
    next_offset: int | None


def _ranked(desk: DeskState, asked: Ranking, limit: int) -> Sequence[tuple[Narrative, int | None]]:
    if asked.order == "top" and asked.since:
        return desk.narratives.most_seen(
            desk.store, since=asked.since, labels=asked.verdict, limit=limit, offset=asked.offset
        )
    find = desk.narratives.top if asked.order == "top" else desk.narratives.rising
    found = find(since=asked.since, labels=asked.verdict, limit=limit, offset=asked.offset)
    return [(each, None) for each in found]


@router.get("/narratives")
def list_narratives(desk: Desk, asked: Annotated[Ranking, Query()]) -> Ranked:
    found = _ranked(desk, asked, min(asked.limit + 1, MAX_DEPTH - asked.offset))
    return Ranked(
        narratives=[
            RankedNarrative(**dict(each), posts_in_period=posts) for each, posts in found[: asked.limit]
        ],
        next_offset=asked.offset + asked.limit if len(found) > asked.limit else None,
    )


@router.get("/narratives/{narrative_id}/spread")
def get_spread(desk: Desk, narrative_id: str) -> Spread:
    """Its posts, by the time that they were posted."""
    if not (narrative := desk.narratives.get([narrative_id]).get(narrative_id)):
        raise DeskError(404, "There is no such narrative.")
    return spread_of(desk.store, narrative)
