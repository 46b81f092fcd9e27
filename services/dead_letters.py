"""Gives dead letters another try, in this process or on Kafka."""

from collections.abc import Callable, Collection, Iterator
from typing import Any, NamedTuple

from pydantic import ValidationError

from ..inputs.readers import decode_posts
from ..schemas import BadRecordError, DeadLetter, Post, Topic
from ..schemas.base import describe
from ..store.base import Store
from ..streams.resources import Resources
from ..streams.topology import TOPOLOGY

_ROWS = {row.name: row for row in TOPOLOGY}
_ROWS["read"] = TOPOLOGY[0]  # a line of a file goes in as a post


class Replayed(NamedTuple):
    letter: DeadLetter
    refusal: str | None = None  # why it is still a dead letter


Send = Callable[[DeadLetter, Topic, list[Any]], None]


def replay_locally(resources: Resources, ids: Collection[str]) -> Iterator[Replayed]:
    """A letter is removed once its stage has accepted it."""
    from ..streams.local import LocalRunner

    runner = None

    def send(letter: DeadLetter, topic: Topic, records: list[Any]) -> None:
        nonlocal runner
        runner = runner or LocalRunner(resources)  # the models load only if something can be replayed
        events = runner.walk({topic: records})
        again = [e for e in events if isinstance(e, DeadLetter) and e.stage == _ROWS[letter.stage].name]
        if again and topic is not Topic.DEAD_LETTERS:
            resources.store.remove_dead_letters([each.id for each in again if each.id != letter.id])
            raise BadRecordError(again[0].cause)

    return _replay(resources.store, ids, send)


def replay_on_kafka(resources: Resources, ids: Collection[str]) -> Iterator[Replayed]:
    """A letter is removed once the brokers have its record. If a worker fails on it, a new letter comes."""
    from ..streams.kafka.publisher import Publisher

    with Publisher(resources.settings, linger_ms=0) as publisher:

        def send(letter: DeadLetter, topic: Topic, records: list[Any]) -> None:
            keys = (record.key if isinstance(record, Post) else record.post_key for record in records)
            publisher.send(topic, next(keys, None), letter.original)
            publisher.flush()

        yield from _replay(resources.store, ids, send)


def _replay(store: Store, ids: Collection[str], send: Send) -> Iterator[Replayed]:
    """Tries each of `ids` once, so a letter that comes back meanwhile is left for another day."""
    untried = set(ids)
    for letter in store.dead_letters():
        if not untried:
            return
        if letter.id not in untried:
            continue
        untried.remove(letter.id)
        try:
            send(letter, *_records_in(letter))
        except BadRecordError as error:
            yield Replayed(letter, str(error))
        else:
            store.remove_dead_letters([letter.id])
            yield Replayed(letter)


def _records_in(letter: DeadLetter) -> tuple[Topic, list[Any]]:
    if letter.truncated:
        raise BadRecordError("It was too large to keep whole")
    if letter.stage not in _ROWS:
        raise BadRecordError(f"This release has no stage {letter.stage!r}")
    row = _ROWS[letter.stage]
    try:
        if not (original := letter.original).strip():
            raise BadRecordError("It is empty")
        return row.reads, decode_posts(original) if row.reads is Topic.POSTS else [row.parse(original)]
    except ValidationError as error:
        raise BadRecordError(describe(error)) from None
    except ValueError as error:
        raise BadRecordError(str(error)) from None
