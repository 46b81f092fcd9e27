"""Keeps the narratives in step with the store, as verdicts come, change and go."""

import secrets
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime, timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from ...schemas import Verdict
from ...schemas.base import now
from ...schemas.narratives import Narrative
from ...store.base import Forget
from ...store.narratives import NARRATIVES
from ...store.narratives.records import RECOUNTS, WORDINGS, Recount
from ...store.repositories import Query
from .counting import recount
from .dependencies import Dependencies

if TYPE_CHECKING:
    from .grouping import Grouper

LARGE = 2_000  # sightings; counting more takes long enough that it is not done for every batch
_SIGHTINGS_A_SECOND = 2_000  # so a row of 10,000 may be 5 s behind
_REMOVAL = timedelta(minutes=2)  # how long the store may take to remove what it has told us of
_RETIRED_AT_ONCE = 500


class Keeper:
    """Any number of these, in any processes, act as one. Every step is safe to repeat."""

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies, self._store = dependencies, dependencies.store
        self._rows, self._wordings = dependencies.repository(NARRATIVES), dependencies.repository(WORDINGS)
        self._recounts = dependencies.repository(RECOUNTS)

    @cached_property
    def _grouper(self) -> "Grouper":
        from .grouping import Grouper

        return Grouper(self._dependencies)

    def placed(self, verdicts: Sequence[Verdict]) -> list[Verdict]:
        """With their narratives. A claim that is stored stays in its own, and keeps its stance to it."""
        if not (lacking := {each.id: each for each in verdicts if not each.narrative_id}):
            return list(verdicts)
        found = {
            id_: (each.narrative_id, None if each.review or each.already_checked else each.stance)
            for id_, each in self._store.get_verdicts(list(lacking)).items()
            if each.narrative_id
        }
        deleted = self._store.deleted([each.post_key for each in lacking.values()])
        if new := [
            each for each in lacking.values() if each.id not in found and each.post_key not in deleted
        ]:
            found |= zip((each.id for each in new), self._grouper.narratives_of(new), strict=True)
        return [
            each.model_copy(
                update={"narrative_id": found[each.id][0], "stance": each.stance or found[each.id][1]}
            )
            if each.id in found and not each.narrative_id
            else each
            for each in verdicts
        ]

    def count(self, stored: Sequence[Verdict]) -> None:
        sightings = defaultdict(list)
        for verdict in stored:
            if verdict.narrative_id:
                sightings[verdict.narrative_id].append(verdict)
        later = [
            id_
            for id_, row in self._rows.get(list(sightings)).items()
            if _can_wait(row) and all(each.revision == 1 and not each.review for each in sightings[id_])
        ]
        self._recounts.put({id_: Recount(narrative_ids=(id_,), until=now()) for id_ in later})
        recount(self._store, self._rows, {id_: each for id_, each in sightings.items() if id_ not in later})

    @contextmanager
    def forgetting(self) -> Iterator[Forget]:
        """Gives the function to call before verdicts leave the store. Their rows follow at the end."""
        notes: dict[str, Recount] = {}

        def forget(verdicts: Sequence[Verdict]) -> None:
            if ids := tuple({each.narrative_id for each in verdicts if each.narrative_id}):
                note = {secrets.token_hex(8): Recount(narrative_ids=ids, until=now() + _REMOVAL)}
                self._recounts.put(note)  # after a crash, `catch_up` finds it
                notes.update(note)
            self._wordings.remove(Query(among={"verdict_id": [each.id for each in verdicts]}))

        yield forget
        self._settle({id_ for note in notes.values() for id_ in note.narrative_ids})
        self._recounts.put(dict.fromkeys(notes))

    def catch_up(self) -> None:
        """Counts the large narratives that were put off, and those that a crash left behind."""
        began, notes = now(), dict(self._recounts.items())
        self._settle({id_ for note in notes.values() for id_ in note.narrative_ids})
        over = [id_ for id_, note in notes.items() if note.until <= began]
        self._recounts.update(over, lambda held: {id_: None for id_ in held if held[id_] == notes[id_]})

    def retire(self, before: datetime) -> bool:
        """Drops some narratives that have not changed since then. Returns whether there may be more."""
        idle = self._rows.find(Query(below={"counted_at": before}), by="counted_at", limit=_RETIRED_AT_ONCE)
        if ids := [row.id for row in idle]:
            self._wordings.remove(Query(among={"narrative_id": ids}))
            self._rows.update(ids, lambda held: {id_: None for id_ in held if held[id_].counted_at < before})
        return len(ids) == _RETIRED_AT_ONCE

    def _settle(self, ids: Collection[str]) -> None:
        """Recounts. A row's own wording is learnt, as those that it was known by may have gone."""
        rows = recount(self._store, self._rows, dict.fromkeys(ids, ()))
        if not (heirs := list(self._store.get_verdicts([row.verdict_id for row in rows]).values())):
            return
        self._grouper.narratives_of(heirs)
        # Another worker may have deleted an heir meanwhile, and looked for its wording too early.
        if deleted := self._store.deleted([each.post_key for each in heirs]):
            gone = [each.id for each in heirs if each.post_key in deleted]
            self._wordings.remove(Query(among={"verdict_id": gone}))


def _can_wait(row: Narrative) -> bool:
    return row.count > LARGE and (now() - row.counted_at).total_seconds() < row.count / _SIGHTINGS_A_SECOND
