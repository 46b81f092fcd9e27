"""How much is waiting, by the brokers' own offsets. It needs no worker to be running."""

import math
import time
from contextlib import ExitStack, closing
from typing import NamedTuple

from kafka import KafkaConsumer, TopicPartition
from kafka.admin import OffsetSpec

from ...schemas import Topic
from ..settings import Settings
from ..topology import TOPOLOGY
from .admin import admin_client, explained, retention_seconds
from .connection import client_options, group_name, topic_name
from .lanes import Lane, lanes_of

_DETECTION = (Topic.POSTS, Topic.SENTENCES, Topic.CHECKWORTHY, Topic.OBJECTIVE)
_LANES = [lane for row in TOPOLOGY for lane in lanes_of(row) if lane.verifies or lane.topic in _DETECTION]
_PEEK_SECONDS = 2


class Waiting(NamedTuple):
    claims: int
    oldest_seconds: float | None  # None if none waits, or if the broker was too slow to say


class Backlog(NamedTuple):
    undetected: int  # posts and sentences that the filters have yet to finish
    urgent: Waiting
    normal: Waiting
    retention_seconds: float | None  # None for no limit


class _Unread(NamedTuple):
    lane: Lane
    partition: TopicPartition
    first: int
    records: int


class BacklogReader(ExitStack):
    """Holds its connections until it is closed. It joins no group and commits nothing."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self._settings = settings
        with ExitStack() as opened, explained(settings):
            self._admin = opened.enter_context(admin_client(settings))
            consumer = KafkaConsumer(
                **client_options(settings),
                enable_auto_commit=False,
                auto_offset_reset="earliest",
                allow_auto_create_topics=False,
                max_partition_fetch_bytes=64 * 1024,
            )
            self._consumer = opened.enter_context(closing(consumer))
            self.push(opened.pop_all())

    def read(self) -> Backlog:
        with explained(self._settings):
            existing = set(self._admin.list_topics())  # an older release has no urgent ones
            lanes = [lane for lane in _LANES if topic_name(self._settings, lane.topic) in existing]
            unread = self._unread(lanes) if lanes else []
            queued = [each for each in unread if each.lane.verifies]
            ages = self._ages(queued)
            normal = [lane.topic for lane in lanes if lane.priority == "normal"]
            kept = min((retention_seconds(self._admin, self._settings, t) for t in normal), default=math.inf)

        def waiting(priority: str) -> Waiting:
            ours = [each for each in queued if each.lane.priority == priority]
            oldest = max((ages[each.partition] for each in ours if each.partition in ages), default=None)
            return Waiting(sum(each.records for each in ours), oldest)

        undetected = sum(each.records for each in unread if not each.lane.verifies)
        return Backlog(undetected, waiting("urgent"), waiting("normal"), None if math.isinf(kept) else kept)

    def _unread(self, lanes: list[Lane]) -> list[_Unread]:
        by_topic = {topic_name(self._settings, lane.topic): lane for lane in lanes}
        partitions = [
            TopicPartition(topic["name"], partition["partition_index"])
            for topic in self._admin.describe_topics(list(by_topic))
            for partition in topic["partitions"]
        ]
        groups = {name: group_name(self._settings, lane.name) for name, lane in by_topic.items()}
        # One group at a time, as brokers before Kafka 3 require.
        committed = {name: self._admin.list_group_offsets(group)[group] for name, group in groups.items()}
        starts, ends = (
            self._admin.list_partition_offsets(dict.fromkeys(partitions, end))
            for end in (OffsetSpec.EARLIEST, OffsetSpec.LATEST)
        )
        unread = []
        for partition in partitions:
            commit = committed[partition.topic].get(partition)
            first = max(starts[partition].offset, commit.offset if commit else 0)
            if (records := ends[partition].offset - first) > 0:
                unread.append(_Unread(by_topic[partition.topic], partition, first, records))
        return unread

    def _ages(self, unread: list[_Unread]) -> dict[TopicPartition, float]:
        """Of each partition's first unread record."""
        ages: dict[TopicPartition, float] = {}
        if not unread:
            return ages
        self._consumer.assign([each.partition for each in unread])
        for each in unread:
            self._consumer.seek(each.partition, each.first)
            self._consumer.resume(each.partition)
        deadline = time.monotonic() + _PEEK_SECONDS
        while len(ages) < len(unread) and time.monotonic() < deadline:
            for partition, records in self._consumer.poll(100, max_records=1).items():
                ages[partition] = round(max(0, time.time() - records[0].timestamp / 1000), 1)
                self._consumer.pause(partition)
        return ages
