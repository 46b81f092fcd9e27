"""Changes stored verdicts from outside the cascade, and gets the news to all who had the old ones."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from ...schemas import SetupError, Topic, UnavailableError, Verdict
from ...schemas.base import Record, Timestamp, now
from ...store.repositories import Query, RecordKind
from ..resources import Resources
from ..topology import TOPOLOGY

_HELD_UP_AFTER = timedelta(minutes=1)
_BROKER_PATIENCE_SECONDS = 3.0  # a reviewer is waiting, and it can be sent later

log = logging.getLogger(__name__)


class _Unannounced(Record):
    """Noted before a verdict is changed, and removed once everyone knows."""

    id: str
    at: Timestamp


_UNANNOUNCED = RecordKind("unannounced", 1, _Unannounced, numbers=("at",))


def revise(resources: Resources, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Store these, whose `decided_at` is now, and return what stands. The store numbers the revisions."""
    if not verdicts:
        return []
    notes = resources.repository(_UNANNOUNCED)
    notes.put({verdict.id: _Unannounced(id=verdict.id, at=now()) for verdict in verdicts})
    stored = _through_the_last_stages(resources, verdicts)
    try:
        _publish(resources, stored)
    except (UnavailableError, SetupError) as error:
        log.warning("The revised verdicts are stored, and will be sent to Kafka later. %s", error)
    else:
        notes.put(dict.fromkeys(verdict.id for verdict in verdicts))
    return stored


def announce_held_up(resources: Resources) -> None:
    """Finish what a crash or an outage left of `revise`."""
    notes = resources.repository(_UNANNOUNCED)
    if ids := [note.id for note in notes.find(Query(below={"at": now() - _HELD_UP_AFTER}), limit=256)]:
        stored = resources.store.get_verdicts(ids)
        if gone := set(ids) - set(stored):
            notes.put(dict.fromkeys(gone))
        revise(resources, list(stored.values()))


def _through_the_last_stages(resources: Resources, verdicts: Sequence[Verdict]) -> list[Verdict]:
    """Here and now, even if workers do it again: there may be none running."""
    topics: dict[Topic, list[Any]] = defaultdict(list, {Topic.VERDICTS: list(verdicts)})
    for row in TOPOLOGY:
        if records := topics[row.reads]:
            stage = row.build(resources)
            for start in range(0, len(records), row.batch_size):
                for output in stage.process(records[start : start + row.batch_size]):
                    topics[output.topic].append(output.record)
    return topics[Topic.STORED]


def _publish(resources: Resources, verdicts: Sequence[Verdict]) -> None:
    settings = resources.settings
    if not (settings.kafka_brokers and verdicts):
        return
    from ..kafka.publisher import Publisher

    patience = min(settings.kafka_connect_timeout, _BROKER_PATIENCE_SECONDS)
    with Publisher(settings.model_copy(update={"kafka_connect_timeout": patience}), linger_ms=0) as publisher:
        for verdict in verdicts:
            publisher.send(Topic.VERDICTS, verdict.post_key, verdict.model_dump_json().encode())
