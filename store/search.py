"""What can be asked of the stored verdicts, and the facts about each that the answers come from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal, NamedTuple

from ..schemas import BadRecordError, Label, Verdict
from ..schemas.base import digest
from ..schemas.matches import Stance
from .ranking import worth_of
from .times import HOUR, microseconds
from .words import Wanted, wanted

Order = Literal["attention", "newest", "spoken"]
Clock = Literal["seen", "posted"]
State = Literal["open", "taken", "dismissed"]
Facet = Literal[
    "verdict",
    "method",
    "source",
    "triage",
    "speaker",
    "recording",
    "author",
    "narrative_id",
    "stance",
    "lang",
    "assignee",
]

MAX_DEPTH = 10_000  # of a page's end: a search server's own limit
_HEAD_START_HOURS = {"refuted": 24, "disputed": 12, "unverified": 6, "supported": 0}
_DONE_WITH = 1_000_000 * HOUR
_ONE_VALUED = (
    *("source", "speaker", "author", "recording", "post_id", "narrative_id", "assignee"),
    *("reviewed", "already_checked", "awaits_sign_off"),
)


@dataclass(frozen=True)
class Search:
    """Every condition given must hold. `since` is included, and `until` is not."""

    text: str = ""  # words, or parts of words, of the claim, its author or its speaker; none is an operator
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
    stances: Sequence[Stance] = ()  # as `stance_of` gives them
    already_checked: bool | None = None
    languages: Sequence[str] = ()
    assignee: str | None = None  # who has taken the claim, or was given it
    awaits_sign_off: bool | None = None
    narrative_ids: Sequence[str] = ()  # any of several, in place of `narrative_id`

    @property
    def words(self) -> list[Wanted] | None:
        """None if there is no text. Empty, which matches nothing, if it has no word that is indexed."""
        return wanted(self.text) if self.text.strip() else None

    @property
    def choices(self) -> dict[str, Sequence[str | bool]]:
        """The values allowed for each field that is restricted."""
        lists = {
            "verdict": self.labels,
            "method": self.methods,
            "triage": self.triage,
            "stance": self.stances,
            "lang": self.languages,
            "narrative_id": self.narrative_ids,
        }
        return {
            **{name: [value] for name in _ONE_VALUED if (value := getattr(self, name)) is not None},
            **{name: values for name, values in lists.items() if values},
        }


EVERYTHING = Search()


class Spread(NamedTuple):
    """A narrative's posts, summed up. One whose sentences differ counts under each of their values."""

    posts: int
    labels: dict[Label, int]
    stances: dict[Stance, int]
    authors: int
    authors_by_stance: dict[Stance, int]
    reviewed: int  # sentences
    first: datetime  # when they were posted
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
    stance: Stance
    assignee: str | None
    awaits_sign_off: bool


def stance_of(verdict: Verdict) -> Stance:
    """A post asserts its claim, unless it was read otherwise or a reviewer has said that it does not."""
    if verdict.review and verdict.review.about == "post" and verdict.stance != "denies":
        return "discusses"
    return verdict.stance or "asserts"


def awaits_sign_off(verdict: Verdict) -> bool:
    return verdict.review is not None and verdict.review.awaits_sign_off


def facts_of(verdict: Verdict) -> Facts:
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
        stance=stance_of(verdict),
        assignee=verdict.triage.reviewer if verdict.triage and verdict.triage.state == "taken" else None,
        awaits_sign_off=awaits_sign_off(verdict),
    )


def page_end(limit: int, offset: int) -> int:
    if min(limit, offset) < 0 or offset + limit > MAX_DEPTH:
        raise BadRecordError(f"A page must lie within the first {MAX_DEPTH:,} results. Narrow the search.")
    return offset + limit


def largest(counts: Iterable[tuple[str, int]], limit: int) -> dict[str, int]:
    return dict(sorted(counts, key=lambda pair: (-pair[1], pair[0]))[:limit])


def _attention(verdict: Verdict) -> int:
    """The time of the verdict plus a head start, so that claims sink with age without being rescored."""
    decided = microseconds(verdict.decided_at)
    if verdict.review or (verdict.triage and verdict.triage.state == "dismissed"):
        return decided - _DONE_WITH
    worth = worth_of(verdict)
    strength = worth if verdict.verdict == "unverified" else 0.5 + (verdict.confidence + worth) / 4
    return decided + round(_HEAD_START_HOURS[verdict.verdict] * strength * HOUR)
