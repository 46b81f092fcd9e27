"""Reads the narratives."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal, NamedTuple, Protocol

from ...schemas import Label
from ...schemas.base import now
from ...schemas.narratives import HOUR, Narrative
from ..base import Store
from ..repositories import Query, RecordKind, Repository, T
from ..search import MAX_DEPTH, Search, page_end

NARRATIVES = RecordKind(
    "narratives",
    1,
    Narrative,
    keywords=("verdict",),
    numbers=("count", "rate", "rise", "last_seen", "counted_at"),
)
_FEWEST_TO_RISE = 2
_RANKED_AT_ONCE = 128
_MOST_RISING = 1_000  # that are looked through for those of a language


class Ranked(NamedTuple):
    narrative: Narrative
    posts: int  # in the period asked about


class RepositoryOf(Protocol):
    def __call__(self, kind: RecordKind[T]) -> Repository[T]: ...


class Narratives:
    def __init__(self, repository_of: RepositoryOf) -> None:
        self._rows = repository_of(NARRATIVES)

    def get(self, ids: Sequence[str]) -> dict[str, Narrative]:
        """Those that have not been retired."""
        return self._rows.get(ids)

    def count(self) -> int:
        return self._rows.count()

    def top(
        self, *, since: datetime | None = None, labels: Sequence[Label] = (), limit: int = 20, offset: int = 0
    ) -> list[Narrative]:
        """The most repeated of all time, of those that were seen at `since` or later."""
        query = Query(among=_with(labels), at_least={"last_seen": since} if since else {})
        return self._rows.find(query, by="count", descending=True, limit=page_end(limit, offset))[offset:]

    def most_seen(
        self,
        store: Store,
        *,
        since: datetime | None,
        until: datetime | None = None,
        labels: Sequence[Label] = (),
        languages: Sequence[str] = (),
        limit: int = 20,
        offset: int = 0,
    ) -> list[Ranked]:
        """Those with most posts in this period and these languages, of the 10,000 with most sentences."""
        end = page_end(limit, offset)
        period = Search(clock="posted", since=since, until=until, languages=languages)
        sentences = store.counts(period, ["narrative_id"], MAX_DEPTH)["narrative_id"]
        ids, ranked = list(sentences), list[Ranked]()
        for start in range(0, len(ids), _RANKED_AT_ONCE):
            # Counting posts is dearer, and no narrative has more of them than it has sentences.
            if not end or (len(ranked) >= end and ranked[end - 1].posts >= sentences[ids[start]]):
                break
            some = ids[start : start + _RANKED_AT_ONCE]
            rows = {id_: row for id_, row in self.get(some).items() if not labels or row.verdict in labels}
            spreads = store.spreads(list(rows), period)
            ranked += [Ranked(rows[id_], spreads[id_].posts) for id_ in some if id_ in spreads]
            ranked.sort(key=lambda each: -each.posts)  # ties keep their order, so pages never overlap
        return ranked[offset:end]

    def rising(
        self, *, since: datetime | None = None, labels: Sequence[Label] = (), limit: int = 20, offset: int = 0
    ) -> list[Narrative]:
        """Those that gained most on the hour before, of those seen since then: by default, an hour ago."""
        at_least: dict[str, float | datetime] = {
            "last_seen": since or now() - HOUR,
            "rate": _FEWEST_TO_RISE,
            "rise": 1,
        }
        query = Query(_with(labels), at_least)
        return self._rows.find(query, by="rise", descending=True, limit=page_end(limit, offset))[offset:]

    def ranked(
        self,
        store: Store,
        order: Literal["top", "rising"],
        *,
        since: datetime | None = None,
        labels: Sequence[Label] = (),
        languages: Sequence[str] = (),
        limit: int = 20,
        offset: int = 0,
    ) -> Sequence[tuple[Narrative, int | None]]:
        """Each with the posts that it was ranked by, if those are not all of its posts."""
        if order == "top" and (since or languages):
            return self.most_seen(
                store, since=since, labels=labels, languages=languages, limit=limit, offset=offset
            )
        if not languages:
            find = self.top if order == "top" else self.rising
            return [(each, None) for each in find(since=since, labels=labels, limit=limit, offset=offset)]
        rows = self.rising(since=since, labels=labels, limit=_MOST_RISING)
        recent = Search(clock="posted", since=since or now() - HOUR, languages=languages)
        seen = store.counts(recent, ["narrative_id"], MAX_DEPTH)["narrative_id"] if rows else {}
        return [(each, None) for each in rows if each.id in seen][offset : page_end(limit, offset)]


def _with(labels: Sequence[Label]) -> dict[str, Sequence[str]]:
    return {"verdict": labels} if labels else {}
