"""The Faust app and agent of one lane."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Executor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import faust

from ...schemas import Topic, UnavailableError
from ..metrics import Metrics
from ..settings import Settings
from .batches import BatchHandler, Handled
from .connection import brokers, group_name, topic_name
from .consumer import RunTransport
from .inbox import Inbox
from .lanes import Lane
from .outbox import Outbox
from .turns import Turns

log = logging.getLogger(__name__)
T = TypeVar("T")

RUNS_PER_BATCH = 8
LONGEST_PAUSE_SECONDS = 5
# Nothing interrupts a batch, so verification cuts its own to about this long.
VERIFYING_TURN_SECONDS = 0.5
# Posts and receipts are many, and worth waiting for. Elsewhere a batch comes whole from the stage before.
_TRICKLING = (Topic.POSTS, Topic.RECEIPTS)
_SHARE_OF_WAIT_BETWEEN_STAGES = 0.1


class ModelThread(NamedTuple):
    executor: Executor
    turns: Turns


@dataclass(frozen=True)
class Shared:
    """What the stages of one worker have in common."""

    settings: Settings
    outbox: Outbox
    metrics: Metrics
    scratch: Path
    fail: Callable[[BaseException], None]


def pauses() -> Iterator[float]:
    pause = 0.25
    while True:
        yield pause
        pause = min(2 * pause, LONGEST_PAUSE_SECONDS)


async def outlasting(
    attempt: Callable[[], Awaitable[T]], stage: str, metrics: Metrics, give_up: asyncio.Event
) -> T | None:
    """Try until the outage is over. None if `give_up` comes first."""
    pause = pauses()
    try:
        while not give_up.is_set():
            try:
                return await attempt()
            except UnavailableError as error:
                log.warning("%s is waiting: %s", stage, error)
                metrics.waiting.labels(stage).set(1)
            with suppress(TimeoutError):
                await asyncio.wait_for(give_up.wait(), next(pause))
        return None
    finally:
        metrics.waiting.labels(stage).set(0)


class _ConsumerOnly(faust.App.BootStrategy):
    enable_kafka_producer = False


class StageApp(faust.App):
    """An app has one consumer group, so each lane has an app of its own."""

    BootStrategy = _ConsumerOnly
    logger = logging.getLogger("faust")

    def __init__(self, lane: Lane, handler: BatchHandler, thread: ModelThread, shared: Shared) -> None:
        row = lane.row
        self.lane, self.stage, self.settings = lane, row.name, shared.settings
        self.run_length = max(1, row.batch_size // RUNS_PER_BATCH)
        share = 1 if lane.topic in _TRICKLING else _SHARE_OF_WAIT_BETWEEN_STAGES
        self._inbox = Inbox(row.batch_size, share * self.settings.kafka_batch_wait)
        self._batch_limit: float = self.run_length if lane.verifies else row.batch_size
        self._stores = set(row.writes) <= {Topic.STORED}
        self._handler, self._thread, self._shared = handler, thread, shared
        self._failed = False
        super().__init__(
            group_name(self.settings, lane.name),
            loop=asyncio.get_running_loop(),
            broker=[f"kafka://{address}" for address in brokers(self.settings)],
            broker_commit_interval=1,
            datadir=shared.scratch / lane.name,  # Faust wants one, though we have no tables
            key_serializer="raw",
            value_serializer="raw",
            stream_buffer_maxsize=RUNS_PER_BATCH,
            topic_disable_leader=True,
            web_enabled=False,
        )
        self.agent(self.topic(topic_name(self.settings, lane.topic)), name=lane.name)(self._agent)
        if lane.priority != "urgent":  # a stage's two lanes rebalance together, and count once
            self.on_partitions_assigned.connect(self._count_rebalance)

    async def _agent(self, stream: Any) -> None:
        stream = stream.noack()
        working = asyncio.create_task(self._work(stream))
        try:
            async for event in stream.events():
                await self._inbox.put(event)
        finally:
            working.cancel()

    async def _work(self, stream: Any) -> None:
        while True:
            lease = await self._inbox.ripened()
            if self._failed:
                self._inbox.take(self._batch_limit)
                continue
            async with self.consumer.batch_in_hand:
                try:
                    for event in await self._finish_a_batch(lease.ended):
                        await stream.ack(event)
                except Exception as error:
                    # Nothing may be acked past this batch.
                    self._failed = True
                    self._shared.fail(error)

    async def _finish_a_batch(self, ended: asyncio.Event) -> list[Any]:
        """Process a batch and deliver its outputs. Gives its events, or none if their lease ended first."""
        shared = self._shared
        events: list[Any] = []
        records: list[Any] = []

        async def process() -> Handled | None:
            async with self._thread.turns.turn(self.lane.name, self.lane.priority, self._inbox.is_ripe):
                if ended.is_set():
                    return None
                if self._inbox.is_full():
                    self._thread.turns.note_full_batch()
                if not events:  # after an outage, the same ones again
                    events.extend(self._inbox.take(self._batch_limit))
                    records.extend(record for event in events for record in event.message.records)
                loop = asyncio.get_running_loop()
                return await loop.run_in_executor(self._thread.executor, self._handler.handle, records)

        if (handled := await outlasting(process, self.stage, shared.metrics, ended)) is None:
            return []
        if self.lane.verifies and records:
            fitting = VERIFYING_TURN_SECONDS * len(records) / handled.seconds
            self._batch_limit = min(fitting, 2 * self._batch_limit + 1, self.lane.row.batch_size)

        async def deliver() -> bool:
            await shared.outbox.deliver(handled.encoded)
            return True

        try:
            await deliver()  # even if the lease has just ended: the work is done
        except UnavailableError:
            if not await outlasting(deliver, self.stage, shared.metrics, ended):
                return []

        shared.metrics.count_batch(
            self.stage,
            read=len(records),
            outputs=handled.outputs,
            ignored=handled.ignored,
            stored=handled.accepted if self._stores else 0,
            cache_hits=handled.cache_hits,
            seconds=handled.seconds,
        )
        return events

    async def _count_rebalance(self, app: Any, assigned: Any, **_: Any) -> None:
        self._shared.metrics.rebalances.labels(self.stage).inc()

    def _new_transport(self) -> RunTransport:
        return RunTransport(self.conf.broker_consumer, self)

    def FlowControlQueue(self, maxsize: int | None = None, *, clear_on_resume: bool = False) -> Any:
        """Faust empties its queues whenever it resumes, which could drop runs of the new lease."""
        return super().FlowControlQueue(maxsize, clear_on_resume=False)
