"""How much is waiting, by the brokers' own offsets. It needs no worker to be running, and reads no record."""

import math
import time
from typing import NamedTuple

from kafka import KafkaAdminClient, TopicPartition
from kafka.admin import OffsetSpec
from kafka.errors import KafkaError

from ...schemas import Topic, UnavailableError
from ..settings import Settings
from ..topology import TOPOLOGY
from .admin import explained, retention_seconds
from .connection import group_name, topic_name
from .lanes import Lane, Priority, lanes_of

_DETECTION = (Topic.POSTS, Topic.SENTENCES, Topic.CHECKWORTHY, Topic.OBJECTIVE)
_LANES = [lane for row in TOPOLOGY for lane in lanes_of(row) if lane.verifies or lane.topic in _DETECTION]
_AGES_SECONDS = (0.1, 365 * 86_400.0)
_HALVINGS = 10  # of that range, on a log scale: an age is found to within 2%


class Waiting(NamedTuple):
    waiting: int
    oldest_seconds: float | None


class Backlog(NamedTuple):
    detection: Waiting  # posts and sentences
    urgent: Waiting
    normal: Waiting
    retention_seconds: float | None  # None for no limit


def read_backlog(admin: KafkaAdminClient, settings: Settings) -> Backlog:
    with explained(settings):
        try:
            return _backlog(admin, settings)
        except KafkaError as error:
            if error.retriable:
                raise UnavailableError(f"Kafka cannot tell the backlog at the moment: {error}") from None
            raise


def _backlog(admin: KafkaAdminClient, settings: Settings) -> Backlog:
    existing = set(admin.list_topics())  # an older release has no urgent ones
    lanes = {name: lane for lane in _LANES if (name := topic_name(settings, lane.topic)) in existing}
    unread = _unread(admin, settings, lanes) if lanes else {}
    ages = _ages(admin, unread) if unread else {}

    def waiting(priority: Priority) -> Waiting:
        ours = [each for each in unread if lanes[each.topic].priority == priority]
        return Waiting(
            sum(len(unread[each]) for each in ours), max(map(ages.__getitem__, ours), default=None)
        )

    normal = [lane.topic for lane in lanes.values() if lane.priority == "normal"]
    kept = min((retention_seconds(admin, settings, topic) for topic in normal), default=math.inf)
    return Backlog(waiting("first"), waiting("urgent"), waiting("normal"), None if math.isinf(kept) else kept)


def _unread(
    admin: KafkaAdminClient, settings: Settings, lanes: dict[str, Lane]
) -> dict[TopicPartition, range]:
    """The offsets that are not committed, for each partition that has any."""
    partitions = [
        TopicPartition(topic["name"], partition["partition_index"])
        for topic in admin.describe_topics(list(lanes))
        for partition in topic["partitions"]
    ]
    committed: dict[TopicPartition, int] = {}
    for lane in lanes.values():  # one group at a time, as brokers before Kafka 3 require
        group = group_name(settings, lane.name)
        committed |= {at: each.offset for at, each in admin.list_group_offsets(group)[group].items()}
    starts, ends = (
        admin.list_partition_offsets(dict.fromkeys(partitions, end))
        for end in (OffsetSpec.EARLIEST, OffsetSpec.LATEST)
    )
    spans = {at: range(max(starts[at].offset, committed.get(at, 0)), ends[at].offset) for at in partitions}
    return {at: span for at, span in spans.items() if span}


def _ages(admin: KafkaAdminClient, unread: dict[TopicPartition, range]) -> dict[TopicPartition, float]:
    """Of each partition's first unread record. Kafka gives a time's offset, so this searches the times."""
    now, bounds = time.time(), dict.fromkeys(unread, _AGES_SECONDS)
    for _ in range(_HALVINGS):
        guesses = {at: math.sqrt(low * high) for at, (low, high) in bounds.items()}
        found = admin.list_partition_offsets({at: int(1000 * (now - age)) for at, age in guesses.items()})
        for at, (low, high) in bounds.items():
            is_younger = 0 <= found[at].offset <= unread[at].start
            bounds[at] = (low, guesses[at]) if is_younger else (guesses[at], high)
    return {at: round(high, 1) for at, (_, high) in bounds.items()}
