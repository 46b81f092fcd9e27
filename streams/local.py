"""Runs the topology on one machine, with no server."""

import logging
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

from tenacity import Retrying, retry_if_exception_type, stop_after_attempt, wait_chain, wait_fixed

from ..agents.stage import Routed, Stage, process_isolating
from ..models.sessions import usable_cores
from ..schemas import DeadLetter, Post, Receipt, Topic, UnavailableError, Verdict
from ..schemas.base import now
from .batching import batches
from .funnel import Funnel
from .processes.pool import ProcessPool
from .processes.sizing import process_count
from .resources import Resources
from .topology import FILTERS, JUDGING, TOPOLOGY
from .upkeep.jobs import Upkeep
from .walking import Topics, through

Event = Verdict | Receipt | DeadLetter

_VERIFYING, _STORING = JUDGING[len(FILTERS) :], TOPOLOGY[len(JUDGING) :]
_BATCHES_AHEAD = 3
_BATCHES_A_PROCESS = 2  # one in hand, and the next
_LONG_INPUT = 8  # batches in a row with more waiting: a shorter input would end before a process had loaded
_OUTAGE_WAITS = (1, 2, 4, 8, 15, 30, 30, 30, 60, 60, 60)  # seconds: five minutes in all

log = logging.getLogger(__name__)


class _Begun(NamedTuple):
    inputs: Topics
    judged: Future[Topics] | None  # None if it is left to the caller's thread


class LocalRunner:
    def __init__(self, resources: Resources) -> None:
        self.funnel = Funnel()
        self._stages = {row.name: row.build(resources) for row in TOPOLOGY}
        self._upkeep = Upkeep(resources)
        self._through = partial(through, self._stages)
        settings, cores = resources.settings, resources.threads or usable_cores()
        count = process_count(settings, cores)
        self._has_cores = cores > 1 or count > 0
        self._processes = ProcessPool(settings, count, cores)
        self._long_input = 0 if settings.processes else _LONG_INPUT
        resources.on_close(self._processes.close)

    def run(self, items: Iterable[Post | DeadLetter | None]) -> Iterator[Event]:
        """Each event is stored before it is yielded. `None` says that the input is idle.

        While the input is ahead, one thread filters a batch as another verifies the last, or else processes
        each do both, and this thread stores those before. All that came before a `None` is done before more
        is asked for. Upkeep goes on between batches, and the revisions that it makes are events too. At the
        end, the alerts that are due are sent.
        """
        begun: deque[_Begun] = deque()
        ahead_for = 0
        self._upkeep.begin()
        with self._upkeep.delivering(), _thread("filtering") as filtering, _thread("verifying") as verifying:
            for batch, is_ahead in batches(items):
                runs_ahead = is_ahead and self._has_cores
                ahead_for = ahead_for + 1 if runs_ahead else 0
                if ahead_for > self._long_input:
                    self._processes.start()
                if batch:
                    begun.append(self._begin(batch, (filtering, verifying) if runs_ahead or begun else None))
                most = max(_BATCHES_AHEAD, _BATCHES_A_PROCESS * self._processes.ready) if runs_ahead else 0
                while len(begun) > most:
                    yield from self._finish(begun.popleft(), begun)
                yield from self._upkeep.run_due()
            self._upkeep.finish()

    def walk(self, inputs: Topics) -> list[Event]:
        """Take these records from their topics to the end of the cascade."""
        return self._events(self._through(TOPOLOGY, inputs, _through_outages))

    def _begin(self, batch: Sequence[Post | DeadLetter], threads: tuple[Executor, Executor] | None) -> _Begun:
        inputs: Topics = {
            Topic.POSTS: [_received(item) for item in batch if isinstance(item, Post)],
            Topic.DEAD_LETTERS: [item for item in batch if isinstance(item, DeadLetter)],
        }
        if threads is None:
            return _Begun(inputs, None)
        # They do not wait out an outage, since Ctrl-C could not reach them.
        if in_a_process := self._processes.submit(inputs):
            return _Begun(inputs, in_a_process)
        filtering, verifying = threads
        filtered = filtering.submit(self._through, FILTERS, inputs, process_isolating)
        judged = verifying.submit(lambda: self._through(_VERIFYING, filtered.result(), process_isolating))
        return _Begun(inputs, judged)

    def _finish(self, batch: _Begun, later: Iterable[_Begun]) -> list[Event]:
        inputs, judged = batch
        if judged and not isinstance(judged.exception(), UnavailableError):
            topics = judged.result()
        else:
            wait([each.judged for each in later if each.judged])  # a stage serves one thread at a time
            topics = self._through(JUDGING, inputs, _through_outages)
        events = self._events(self._through(_STORING, topics, _through_outages))
        self.funnel.posts += len(inputs[Topic.POSTS])
        return _in_input_order(events, inputs[Topic.POSTS])

    def _events(self, topics: Topics) -> list[Event]:
        for topic, records in topics.items():
            for record in records:
                self.funnel.count(Routed(topic, record))
        return [*topics[Topic.DEAD_LETTERS], *topics[Topic.RECEIPTS], *topics[Topic.STORED]]


@contextmanager
def _thread(name: str) -> Iterator[Executor]:
    executor = ThreadPoolExecutor(1, name)
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)


def _received(post: Post) -> Post:
    return post if post.received_at else post.model_copy(update={"received_at": now()})


def _through_outages(name: str, stage: Stage[Any], batch: Sequence[Any]) -> list[Routed]:
    return Retrying(
        retry=retry_if_exception_type(UnavailableError),
        stop=stop_after_attempt(len(_OUTAGE_WAITS) + 1),
        wait=wait_chain(*map(wait_fixed, _OUTAGE_WAITS)),
        before_sleep=lambda state: log.warning(
            "%s: %s. Trying again in %d s.",
            name,
            state.outcome and state.outcome.exception(),
            state.upcoming_sleep,
        ),
        reraise=True,
    )(process_isolating, name, stage, batch)


def _in_input_order(events: list[Event], posts: Sequence[Post]) -> list[Event]:
    post_order = {post.key: number for number, post in enumerate(posts)}
    positions = {event.id: event.position or 0 for event in events if isinstance(event, Receipt)}
    return sorted(
        events, key=lambda event: (post_order.get(event.post_key or "", -1), positions.get(event.id, 0))
    )
