"""What can be asked of the stored verdicts, and the facts about each that the answers come from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from ..schemas import Label, Verdict
from ..schemas.base import digest
from ..text.words import query_terms, terms
from .times import HOUR, microseconds

Order = Literal["attention", "newest", "spoken"]
Clock = Literal["seen", "posted"]
State = Literal["open", "taken", "dismissed"]
Facet = Literal["verdict", "method", "source", "triage", "speaker", "recording", "author", "narrative_id"]

MAX_DEPTH = 10_000  # of a page's end: a search server's own limit
_HEAD_START_HOURS = {"refuted": 24, "disputed": 12, "unverified": 6, "supported": 0}
_DONE_WITH = 1_000_000 * HOUR


@dataclass(frozen=True)
class Search:
    """Every condition given must hold. `since` is included, and `until` is not."""

    text: str = ""  # words of the claim, its author or its speaker; nothing in it is an operator
    labels: Sequence[Label] = ()
    methods: Sequence[str] = ()
    source: str | None = None
    speaker: str | None = None
    author: str | None = None
    recording: str | None = None
    post_id: str | None = None
    narrative_id: str | None = None
    reviewed: bool | None = None
    triage: Sequence[State] = ()
    since: datetime | None = None
    until: datetime | None = None
    clock: Clock = "seen"  # what those two are about: the claim's first verdict, or its post

    @property
    def words(self) -> list[str] | None:
        """None if there is no text. Empty, which matches nothing, if it has no word that is indexed."""
        return query_terms(self.text) if self.text.strip() else None

    @property
    def choices(self) -> dict[str, Sequence[str | bool]]:
        """The values allowed for each field that is restricted."""
        single = ("source", "speaker", "author", "recording", "post_id", "narrative_id", "reviewed")
        return {
            **{name: [value] for name in single if (value := getattr(self, name)) is not None},
            **{
                name: values
                for name, values in (
                    ("verdict", self.labels),
                    ("method", self.methods),
                    ("triage", self.triage),
                )
                if values
            },
        }


EVERYTHING = Search()


class Spread(NamedTuple):
    """A narrative's stored verdicts, summed up. The times are those of the posts."""

    labels: dict[Label, int]
    reviewed: int
    authors: int
    first: datetime
    last: datetime


class Facts(NamedTuple):
    """What a back end indexes besides the record's own fields. Times are in microseconds."""

    decided: int
    seen: int
    posted: int
    attention: int
    reviewed: bool
    triage: State
    voice: str | None  # the same for all that one person said
    words: list[str]


def facts_of(verdict: Verdict) -> Facts:
    about = "\n".join(filter(None, (verdict.text, verdict.author, verdict.speaker)))
    who = verdict.author_id or verdict.author or verdict.speaker
    times = [moment for moment in (verdict.posted_at, verdict.received_at) if moment]
    return Facts(
        decided=microseconds(verdict.decided_at),
        seen=microseconds(verdict.seen_at),
        posted=max(0, microseconds(min(times, default=verdict.seen_at))),
        attention=_attention(verdict),
        reviewed=verdict.review is not None,
        triage=verdict.triage.state if verdict.triage else "open",
        voice=digest(verdict.source, who) if who else None,
        words=list(dict.fromkeys(terms(about))),
    )


def largest(counts: Iterable[tuple[str, int]], limit: int) -> dict[str, int]:
    return dict(sorted(counts, key=lambda pair: (-pair[1], pair[0]))[:limit])


def _attention(verdict: Verdict) -> int:
    """The time of the verdict plus a head start, so that claims sink with age without being rescored."""
    decided = microseconds(verdict.decided_at)
    if verdict.review or (verdict.triage and verdict.triage.state == "dismissed"):
        return decided - _DONE_WITH
    worth = 0.5 if verdict.checkworthiness is None else min(max(verdict.checkworthiness, 0), 1)
    strength = worth if verdict.verdict == "unverified" else 0.5 + (verdict.confidence + worth) / 4
    return decided + round(_HEAD_START_HOURS[verdict.verdict] * strength * HOUR)
