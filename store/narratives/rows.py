"""Reads the narratives."""

from collections.abc import Sequence
from datetime import datetime
from typing import Protocol

from ...schemas import Label
from ...schemas.base import now
from ...schemas.narratives import HOUR, Narrative
from ..repositories import Query, RecordKind, Repository, T

NARRATIVES = RecordKind(
    "narratives",
    1,
    Narrative,
    keywords=("verdict",),
    numbers=("count", "rate", "rise", "last_seen", "counted_at"),
)
_FEWEST_TO_RISE = 2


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
        self, *, since: datetime | None = None, labels: Sequence[Label] = (), limit: int = 20
    ) -> list[Narrative]:
        """The most repeated, of those that were seen at `since` or later."""
        query = Query(among=_with(labels), at_least={"last_seen": since} if since else {})
        return self._rows.find(query, by="count", descending=True, limit=limit)

    def rising(
        self, *, since: datetime | None = None, labels: Sequence[Label] = (), limit: int = 20
    ) -> list[Narrative]:
        """Those that gained most on the hour before, of those seen since then: by default, an hour ago."""
        at_least: dict[str, float | datetime] = {
            "last_seen": since or now() - HOUR,
            "rate": _FEWEST_TO_RISE,
            "rise": 1,
        }
        return self._rows.find(Query(_with(labels), at_least), by="rise", descending=True, limit=limit)


def _with(labels: Sequence[Label]) -> dict[str, Sequence[str]]:
    return {"verdict": labels} if labels else {}
