"""The consumer's own thread: it keeps up the group membership, and fetches runs of records."""

import asyncio
import logging
import time
from collections.abc import Coroutine, Mapping, Sequence
from typing import Any, TypeVar

from aiokafka import AIOKafkaConsumer, ConsumerRecord, TopicPartition
from aiokafka.coordinator.assignors.roundrobin import RoundRobinPartitionAssignor
from aiokafka.errors import IllegalStateError
from faust.transport.drivers.aiokafka import AIOKafkaConsumerThread
from faust.types.tuples import TP, ConsumerMessage

from .connection import client_options
from .lease import Lease

T = TypeVar("T")

REBALANCE_TIMEOUT_SECONDS = 60
# A spare worker, or one that waits out an outage, polls rarely but must keep its place in the group.
# The health check is what finds a worker that is stuck.
NEVER_MS = 2**31 - 1


class Run(ConsumerMessage):
    """Neighbouring records of one partition, which pass through Faust as one message.

    Faust spends more on a message than the cheap stages spend on a record.
    """

    def __init__(
        self,
        lease: Lease,
        source: TopicPartition,
        records: Sequence[ConsumerRecord],
        end: int,
        generation: int,
    ) -> None:
        super().__init__(*source, end - 1, 0.0, 0, None, None, b"", None, generation_id=generation)
        self.lease, self.source, self.records, self.end = lease, source, records, end
        progress = lease.starting_at(source, records[0].offset if records else end)
        self.start, progress.fetched = progress.fetched, end
        progress.sent_at.append(records[0].timestamp / 1000 if records else time.time())


class FetchThread(AIOKafkaConsumerThread):
    logger = logging.getLogger("faust")
    lease: Lease | None = None

    def _create_worker_consumer(self, transport: Any) -> AIOKafkaConsumer:
        settings = self.app.settings
        session_ms = int(settings.kafka_session_timeout * 1000)
        return AIOKafkaConsumer(
            **client_options(settings),
            group_id=self.app.conf.id,
            partition_assignment_strategy=[RoundRobinPartitionAssignor],
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",  # Faust's own choice would read aborted transactions
            max_poll_interval_ms=NEVER_MS,
            session_timeout_ms=session_ms,
            heartbeat_interval_ms=min(3000, session_ms // 6),
            rebalance_timeout_ms=REBALANCE_TIMEOUT_SECONDS * 1000,
            request_timeout_ms=(REBALANCE_TIMEOUT_SECONDS + 10) * 1000,  # a join waits for the slowest member
            metadata_max_age_ms=60_000,  # how soon added partitions are noticed
            retry_backoff_ms=250,
        )

    async def on_partitions_assigned(self, assigned: set[TP], generation_id: int = 0) -> None:
        # Here, not on the main loop, so that it is in place before the assignment's first record.
        self.lease = Lease(TopicPartition(*partition) for partition in assigned)
        await super().on_partitions_assigned(assigned, generation_id)

    async def call(self, coroutine: Coroutine[Any, Any, T]) -> T:
        """From the main loop. Unlike Faust's `call_thread`, it can be cancelled and holds up nothing."""
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(coroutine, self.thread_loop))

    async def fetch(self, run_length: int) -> list[Run]:
        """A run from each partition that has records, so that a long backlog in one starves no other."""
        consumer = self._ensure_consumer()
        runs = []
        for partition in consumer.assignment():
            runs += self._runs(await consumer.getmany(partition, max_records=run_length))
        return (
            runs
            or self._runs(await consumer.getmany(timeout_ms=1000, max_records=run_length))
            or await self._empty_runs()
        )

    def _runs(self, fetched: Mapping[TopicPartition, Sequence[ConsumerRecord]]) -> list[Run]:
        lease, generation = self.lease, self.app.consumer_generation_id
        if lease is None:
            return []
        return [Run(lease, source, run, run[-1].offset + 1, generation) for source, run in fetched.items()]

    async def _empty_runs(self) -> list[Run]:
        """Steps over offsets that hold nothing for us, such as the marker that ends a transaction."""
        lease, generation = self.lease, self.app.consumer_generation_id
        if lease is None:
            return []
        return [
            Run(lease, source, (), position, generation)
            for source, position in (await self._positions(lease)).items()
            if position > lease.starting_at(source, position).fetched
        ]

    async def _positions(self, lease: Lease) -> dict[TopicPartition, int]:
        """Of the partitions that have had a first answer from the broker; none during a rebalance."""
        consumer, positions = self._ensure_consumer(), {}
        try:
            for partition in lease.partitions:
                if partition in consumer.assignment() and consumer.highwater(partition) is not None:
                    positions[partition] = await consumer.position(partition)
        except IllegalStateError:
            return {}
        return {} if lease.ended.is_set() else positions

    async def measure_lag(self) -> None:
        """Asks the broker: a consumer that is behind stops fetching, so its idea of the end goes stale."""
        consumer, lease = self._ensure_consumer(), self.lease
        if lease is None or not lease.partitions:
            await consumer.topics()  # only to learn that the broker answers
            return
        for partition, position in (await self._positions(lease)).items():
            lease.starting_at(partition, position)
        for partition, end in (await consumer.end_offsets(lease.partitions)).items():
            if partition in lease.progress:
                lease.progress[partition].saw_log_end(end, time.monotonic())

    async def commit_offsets(self, offsets: Mapping[TopicPartition, int]) -> None:
        await self._ensure_consumer().commit(offsets)
