"""Faust's consumer, changed so that a commit never passes a record that is not finished.

Faust works out what to commit from a list of acks. That can jump over an unacked record when a group is
new or rebalancing, and it falls behind where offsets have gaps. Here, offsets come from a `Lease`.
"""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any

from aiokafka.errors import KafkaError
from faust.transport.drivers import aiokafka as driver
from faust.types.tuples import TP
from mode import Service

from .fetching import FetchThread, Run
from .lease import Lease

log = logging.getLogger(__name__)

# How long a rebalance or a stop waits for the batch in hand. After that, its next owner does it again.
GRACE_SECONDS = 20
COMMIT_TIMEOUT_SECONDS = 8
LAG_EVERY_SECONDS = 2


class RunConsumer(driver.Consumer):
    logger = logging.getLogger("faust")
    _thread: FetchThread

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.batch_in_hand = asyncio.Lock()
        self.broker_answered_at = time.monotonic()
        self._routes_ready = asyncio.Event()

    def _new_consumer_thread(self) -> FetchThread:
        return FetchThread(self, loop=self.loop, beacon=self.beacon)

    @property
    def lease(self) -> Lease | None:
        """None before the first assignment, and during a rebalance."""
        lease = self._thread.lease
        return None if lease is None or lease.ended.is_set() else lease

    async def _drain_messages(self, fetcher: Service) -> None:
        while not (self.should_stop or fetcher.should_stop):
            for run in await self._thread.call(self._thread.fetch(self.app.run_length)):
                await self._routes_ready.wait()
                if not run.lease.ended.is_set():
                    await self.callback(run)  # waits while the agent's queue is full

    def ack(self, message: Run) -> bool:
        message.lease.finish(message.source, message.start, message.end)
        message.acked = True
        return True

    async def force_commit(self, topics: Any = None, start_new_transaction: bool = True) -> bool:
        return await self._commit_finished(self.lease)

    async def _commit_finished(self, lease: Lease | None) -> bool:
        if lease is None or not (offsets := lease.uncommitted()):
            return False
        try:
            async with asyncio.timeout(COMMIT_TIMEOUT_SECONDS):
                await self._thread.call(self._thread.commit_offsets(offsets))
        except (KafkaError, TimeoutError) as error:
            # Faust would crash. At worst, these records are handled a second time.
            log.warning("%s could not commit: %s", self.app.lane.name, type(error).__name__)
            return False
        for partition, offset in offsets.items():
            lease.progress[partition].committed = offset
        return True

    async def wait_empty(self) -> None:
        """End the lease, let the batch in hand finish, and commit."""
        if (lease := self.lease) is None:
            return
        lease.ended.set()
        with suppress(TimeoutError):
            async with asyncio.timeout(GRACE_SECONDS), self.batch_in_hand:
                pass
        await self._commit_finished(lease)

    async def on_partitions_revoked(self, revoked: set[TP]) -> None:
        await self.wait_empty()
        await super().on_partitions_revoked(revoked)

    async def on_partitions_assigned(self, assigned: set[TP], generation_id: int = 0) -> None:
        self._routes_ready.clear()
        if not self.app.should_stop:
            log.info("%s has partitions %s", self.app.lane.name, sorted(each.partition for each in assigned))
        await super().on_partitions_assigned(assigned, generation_id)

    def resume_flow(self) -> None:
        super().resume_flow()
        self._routes_ready.set()

    @Service.task
    async def _watch_lag(self) -> None:
        await self.sleep(LAG_EVERY_SECONDS)
        while not self.should_stop:
            with suppress(KafkaError, TimeoutError):
                async with asyncio.timeout(COMMIT_TIMEOUT_SECONDS):
                    await self._thread.call(self._thread.measure_lag())
                self.broker_answered_at = time.monotonic()
            await self.sleep(LAG_EVERY_SECONDS)

    async def perform_seek(self) -> None:
        """Not needed: aiokafka starts each assignment from its committed offsets, and we drop no fetch."""

    def on_buffer_full(self, tp: TP) -> None:
        """Not needed: this consumer feeds one agent, so a full queue may simply hold up the fetching."""

    def verify_event_path(self, now: float, tp: TP) -> None:
        """Replaced by the health check."""

    def close(self) -> None:
        """Faust calls this on a rebalance during a stop, from the wrong thread. The stop closes it anyway."""


class RunTransport(driver.Transport):
    Consumer = RunConsumer
