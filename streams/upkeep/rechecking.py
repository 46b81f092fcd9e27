"""Checks recent claims again after the evidence changes, whoever changed it and whenever.

The progress is stored, so any process can take the next step, and two that take the same one do no harm.
"""

import logging
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from itertools import islice, takewhile
from typing import Self

from ...agents.stage import process_isolating
from ...agents.verify import TEXT, Verify
from ...claims.stored import claim_of
from ...schemas import DeadLetter, Verdict
from ...schemas.base import Record, Timestamp, Value, now
from ...store.repositories import RecordKind
from ...store.revisions import is_another_outcome
from ..resources import Resources
from .affected_claims import Bearing, Change, table_id
from .lost_evidence import outranks_lost_evidence, resting_on_lost_evidence
from .revising import announce_held_up, revise

_READ_IN_A_STEP = 500
_WORDINGS_IN_A_STEP = 12
# A claim may be judged before a change and stored after it, so those around that time get a second look.
SECOND_LOOK_AFTER = timedelta(minutes=2)
_IN_FLIGHT = timedelta(minutes=1)

log = logging.getLogger(__name__)


class _Pass(Value):
    """A walk through the verdicts decided between two times. It is due at the second."""

    change: Change
    since: Timestamp
    last_id: str = ""  # of those decided at `since` that are done
    until: Timestamp

    def after(self, verdict: Verdict) -> Self:
        return self.model_copy(update={"since": verdict.decided_at, "last_id": verdict.id})

    def covers(self, verdict: Verdict) -> bool:
        """A claim that came in after the change, or was revised after it, has met the new evidence."""
        began = verdict.decided_at if verdict.history else verdict.received_at or verdict.decided_at
        return not verdict.review and min(began, verdict.decided_at) <= self.change.noticed


class _Progress(Record):
    revision: str = ""
    mark: int = 0
    entries: int = 0
    tables: frozenset[str] = frozenset()
    passes: tuple[_Pass, ...] = ()


PROGRESS = RecordKind("rechecks", 1, _Progress)
_ID = "progress"


class Rechecking:
    def __init__(self, resources: Resources) -> None:
        self.checked = 0
        self.revised: list[Verdict] = []  # by the last step
        self._resources = resources
        self._bearing: Bearing | None = None

    def run(self) -> Iterator[Verdict]:
        """Take every step that is due, and yield the verdicts that change."""
        while self.step():
            yield from self.revised

    def step(self) -> bool:
        """Do a second or two of work. False if there was none to do."""
        self.revised = []
        announce_held_up(self._resources)
        return self._record(self._after_a_step)

    def notice_changes(self) -> None:
        """Before a stream starts. Its first claims would otherwise be taken to predate the evidence."""
        self._record(self._after_a_look)

    def follow_restored_index(self, backed_up_revision: str | None) -> None:
        """Its entries have new marks. If the progress had caught up with the backup, none of them is news."""

        def moved(progress: _Progress) -> _Progress:
            index = self._resources.index
            marks = {"after": 0, "last": index.mark()}
            passes = tuple(
                each.model_copy(update={"change": each.change.model_copy(update=marks)})
                for each in progress.passes
            )
            is_current = progress.revision == backed_up_revision
            place = {"revision": index.revision(), "mark": marks["last"]} if is_current else {"mark": 0}
            return progress.model_copy(update={"passes": passes, **place})

        self._record(moved)

    def _record(self, work: Callable[[_Progress], _Progress | None]) -> bool:
        """Do the work, and store how far it got unless another process has moved on meanwhile."""
        if not self._resources.settings.recheck_hours:
            return False
        repository = self._resources.repository(PROGRESS)
        before = repository.get([_ID]).get(_ID)
        if (after := work(before or _Progress())) is None:
            self._bearing = None
            return False
        repository.update([_ID], lambda held: {_ID: after} if held.get(_ID) == before else {})
        return True

    def _after_a_step(self, progress: _Progress) -> _Progress | None:
        if due := next((each for each in progress.passes if each.until <= now()), None):
            rest = [each for each in progress.passes if each is not due]
            return progress.model_copy(update={"passes": (*self._advanced(due), *rest)})
        return self._after_a_look(progress)

    def _after_a_look(self, progress: _Progress) -> _Progress | None:
        revision = self._resources.index.revision()
        return None if revision == progress.revision else self._with_passes_for(revision, progress)

    def _with_passes_for(self, revision: str, progress: _Progress) -> _Progress:
        index = self._resources.index
        mark = index.mark()
        entries = sum(each.passages + each.fact_checks for each in index.collections())
        tables = frozenset(map(table_id, index.series.headings()))
        change = Change(
            noticed=now(),
            after=progress.mark if progress.mark <= mark else 0,  # else the index was made anew
            last=mark,
            growth=entries - progress.entries,
            new_tables=tables - progress.tables,
            has_lost_tables=bool(progress.tables - tables),
        )
        at, reach = change.noticed, timedelta(hours=self._resources.settings.recheck_hours)
        passes = (
            *progress.passes,
            _Pass(change=change, since=at - reach, until=at),
            _Pass(change=change, since=at - min(reach, _IN_FLIGHT), until=at + SECOND_LOOK_AFTER),
        )
        return _Progress(revision=revision, mark=mark, entries=entries, tables=tables, passes=passes)

    def _advanced(self, walk: _Pass) -> list[_Pass]:
        """What is left of the pass after a step."""
        stored = self._resources.store.verdicts(since=walk.since)
        ahead = (each for each in stored if _place(each) > (walk.since, walk.last_id))
        read = list(islice(takewhile(lambda each: each.decided_at <= walk.until, ahead), _READ_IN_A_STEP))
        if not (covered := list(filter(walk.covers, read))):
            return [walk.after(read[-1])] if read else []
        if not self._bearing or self._bearing.change != walk.change:
            self._bearing = Bearing(walk.change, self._resources)
        bearing = self._bearing
        lost = {each.id for each in bearing.lost_evidence(covered)}
        suspects, wordings, last = [], set(), read[-1]
        for verdict in covered:
            if verdict.id in lost or bearing.may_gain(verdict):
                suspects.append(verdict)
                wordings.add((verdict.text, verdict.context))  # repeats cost next to nothing
                if len(wordings) == _WORDINGS_IN_A_STEP:
                    last = verdict
                    break
        gained = bearing.gain_evidence([each for each in suspects if each.id not in lost])
        if due := [*gained, *(each for each in suspects if each.id in lost)]:
            self.check(due)
        return [walk.after(last)]

    def check(self, verdicts: Sequence[Verdict]) -> None:
        """Check these again now, whatever their age."""
        held = {each.id: each for each in verdicts}
        news: list[Verdict] = []
        same: list[Verdict] = []
        for _, record in process_isolating(TEXT, self._verify, [claim_of(each) for each in verdicts]):
            if isinstance(record, Verdict):
                (news if is_another_outcome(held[record.id], record) else same).append(record)
            elif isinstance(record, DeadLetter):
                log.warning("A claim of %r could not be checked again: %r", record.where, record.cause)
        standing = resting_on_lost_evidence(self._resources.index, [held[each.id] for each in news])
        news = [each for each in news if each.id not in standing or outranks_lost_evidence(each)]
        self._resources.store.put_verdicts(same)  # only their leads may differ, which nobody need be told
        self.revised = [each for each in revise(self._resources, news) if not each.review]
        self.checked += len(verdicts)

    @cached_property
    def _verify(self) -> Verify:
        return Verify(TEXT, self._resources.new_verifier(), self._resources.settings.repeat_cache)


def _place(verdict: Verdict) -> tuple[datetime, str]:
    return verdict.decided_at, verdict.id
