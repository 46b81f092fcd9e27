"""Narratives, and how each spread."""

from dataclasses import replace
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from ...schemas import Label
from ...schemas.narratives import Narrative
from ...store.base import Store
from ...store.search import MAX_DEPTH, Search, largest
from ..errors import DeskError
from ..spread import Spread, spread_of
from ..state import Desk
from .inputs import Input, Languages, Moment

router = APIRouter(tags=["narratives"])

_MOST_LANGUAGES = 50


class Ranking(Input):
    order: Literal["top", "rising"] = "top"
    verdict: list[Label] = Field([], max_length=4)
    lang: Languages = Field([], description="Those with posts in these languages; `top` counts only those")
    since: Moment | None = Field(
        None, description="`top` counts the posts since then; `rising` defaults to an hour ago"
    )
    limit: int = Field(50, ge=1, le=200)
    offset: int = Field(0, ge=0, lt=MAX_DEPTH)


class Wording(BaseModel):
    text: str
    lang: str


class RankedNarrative(Narrative):
    posts_in_period: int | None = Field(None, description="If they are ranked by a time's or a language's")
    lang: str | None = Field(None, description="The language of `text`")
    languages: list[str] = Field([], description="Those of its posts, commonest first")
    wording: Wording | None = Field(None, description="In a language that was asked for, if `text` is not")


class Ranked(BaseModel):
    narratives: list[RankedNarrative]
    next_offset: int | None


def _with_languages(store: Store, rows: list[RankedNarrative], wanted: list[str]) -> list[RankedNarrative]:
    stored = list(store.counts(Search(), ["lang"], _MOST_LANGUAGES)["lang"]) if rows else []
    if len(stored) < 2:
        return [
            row.model_copy(update={"lang": next(iter(stored), None), "languages": stored}) for row in rows
        ]
    theirs = Search(narrative_ids=[row.id for row in rows])
    sentences = {
        lang: store.counts(replace(theirs, languages=[lang]), ["narrative_id"], len(rows))["narrative_id"]
        for lang in stored
    }
    leading = store.get_verdicts([row.verdict_id for row in rows])
    asserted = replace(theirs, languages=wanted, stances=["asserts"])
    found = store.search(asserted, "newest", len(rows), one_per_narrative=True) if wanted else []
    wordings = {each.narrative_id: Wording(text=each.text, lang=each.lang) for each in found}

    def described(row: RankedNarrative) -> RankedNarrative:
        lang = leading[row.verdict_id].lang if row.verdict_id in leading else None
        counts = [(each, of[row.id]) for each, of in sentences.items() if row.id in of]
        wording = None if lang in wanted else wordings.get(row.id)
        languages = list(largest(counts, _MOST_LANGUAGES))
        return row.model_copy(update={"lang": lang, "languages": languages, "wording": wording})

    return [described(row) for row in rows]


@router.get("/narratives")
def list_narratives(desk: Desk, asked: Annotated[Ranking, Query()]) -> Ranked:
    found = desk.narratives.ranked(
        desk.store,
        asked.order,
        since=asked.since,
        labels=asked.verdict,
        languages=asked.lang,
        limit=min(asked.limit + 1, MAX_DEPTH - asked.offset),
        offset=asked.offset,
    )
    rows = [RankedNarrative(**dict(each), posts_in_period=posts) for each, posts in found[: asked.limit]]
    return Ranked(
        narratives=_with_languages(desk.store, rows, asked.lang),
        next_offset=asked.offset + asked.limit if len(found) > asked.limit else None,
    )


@router.get("/narratives/{narrative_id}/spread")
def get_spread(desk: Desk, narrative_id: str) -> Spread:
    """Its posts, by the time that they were posted."""
    if not (narrative := desk.narratives.get([narrative_id]).get(narrative_id)):
        raise DeskError(404, "There is no such narrative.")
    return spread_of(desk.store, narrative)
