"""Takes a batch of raw Kafka records through a stage. Blocks, so it runs off the event loop."""

import logging
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any, NamedTuple

from aiokafka import ConsumerRecord
from pydantic import ValidationError

from ...agents.stage import Routed, Stage, cache_hits_of
from ...inputs.readers import decode_posts
from ...schemas import BadRecordError, Claim, DeadLetter, Post, SetupError, Topic, UnavailableError
from ...schemas.base import describe
from ..topology import Row
from ..urgency import URGENT_TOPICS
from .connection import MAX_RECORD_BYTES
from .outbox import Outgoing

log = logging.getLogger(__name__)


class _Parsed(NamedTuple):
    record: Any
    source: ConsumerRecord
    alone: bool  # a page of posts is one Kafka record


@dataclass
class Handled:
    outputs: list[Routed] = field(default_factory=list)
    encoded: list[Outgoing] = field(default_factory=list)
    accepted: int = 0
    ignored: int = 0
    cache_hits: int = 0
    seconds: float = 0

    def add(self, outputs: list[Routed]) -> None:
        """All of them, or none if one cannot go on Kafka."""
        self.encoded += [_encoded(output) for output in outputs]
        self.outputs += outputs


class BatchHandler:
    def __init__(self, row: Row, stage: Stage[Any], max_consecutive_failures: int) -> None:
        self._row, self._stage = row, stage
        self._failure_limit = max_consecutive_failures
        self._failures_in_a_row = 0

    def handle(self, records: Sequence[ConsumerRecord]) -> Handled:
        """Bad records become dead letters. An outage or a `SetupError` leaves the whole batch undone."""
        began, hits_before = time.perf_counter(), cache_hits_of(self._stage)
        handled = Handled()
        parsed, unreadable = self._parse(records, handled)
        crashed = self._process(parsed, handled)

        # Anyone may write to `posts`, and their rubbish must not stop the stream. The other topics are ours.
        foreign = self._row.reads is Topic.POSTS
        our_fault = [letter for letter, refused in unreadable if not (refused and foreign)] + crashed
        self._stop_if_everything_fails(our_fault, handled.accepted)

        letters = [letter for letter, _ in unreadable] + crashed
        if letters:
            first = letters[0]
            log.warning("%s set aside %d, first %s: %s", first.stage, len(letters), first.where, first.cause)
        handled.add([Routed(Topic.DEAD_LETTERS, letter) for letter in letters])
        handled.cache_hits = cache_hits_of(self._stage) - hits_before
        handled.seconds = time.perf_counter() - began
        return handled

    def _parse(
        self, records: Sequence[ConsumerRecord], handled: Handled
    ) -> tuple[list[_Parsed], list[tuple[DeadLetter, bool]]]:
        """What could be read; and for the rest a letter, and whether it was refused or crashed the parser."""
        parsed, unreadable = [], []
        for source in records:
            try:
                found = self._read(source)
            except Exception as error:
                refused = isinstance(error, BadRecordError | ValidationError)
                unreadable.append((self._letter(source.value or b"", source, error), refused))
            else:
                parsed += [_Parsed(record, source, len(found) == 1) for record in found]
                handled.ignored += not found
        return parsed, unreadable

    def _read(self, source: ConsumerRecord) -> list[Any]:
        if source.value is None:
            raise BadRecordError(
                'A tombstone has no value. To delete a post, send it with "event": "delete".'
            )
        if self._row.reads is Topic.POSTS:
            return [_with_arrival(post, source) for post in decode_posts(source.value)]
        record = self._row.parse(source.value)
        is_elsewhere = self._row.reads in URGENT_TOPICS and isinstance(record, Claim) and record.sent_ahead
        return [] if is_elsewhere else [record]

    def _process(self, parsed: list[_Parsed], handled: Handled) -> list[DeadLetter]:
        """Halves a batch that fails, until each culprit stands alone."""
        if not parsed:
            return []
        try:
            handled.add(self._stage.process([each.record for each in parsed]))
        except (UnavailableError, SetupError, MemoryError):
            raise
        except Exception as error:
            if len(parsed) == 1:
                return self._blame(parsed[0], error)
        else:
            handled.accepted += len(parsed)
            return []
        middle = len(parsed) // 2
        return self._process(parsed[:middle], handled) + self._process(parsed[middle:], handled)

    def _blame(self, culprit: _Parsed, error: Exception) -> list[DeadLetter]:
        record, source, alone = culprit
        if isinstance(record, DeadLetter) and record.stage == self._row.name:
            # A letter about this letter would come straight back here, for ever.
            raise SetupError(f"The store cannot keep dead letters: {_cause(error)}") from error
        original = source.value if alone else record.model_dump_json().encode()
        return [
            self._letter(original, source, error, record.key if isinstance(record, Post) else record.post_key)
        ]

    def _letter(
        self, original: bytes, source: ConsumerRecord, error: Exception, post_key: str | None = None
    ) -> DeadLetter:
        where = f"{source.topic}[{source.partition}]@{source.offset}"
        return DeadLetter.of(
            original, stage=self._row.name, where=where, cause=_cause(error), post_key=post_key
        )

    def _stop_if_everything_fails(self, failures: list[DeadLetter], accepted: int) -> None:
        self._failures_in_a_row = 0 if accepted else self._failures_in_a_row + len(failures)
        if failures and 0 < self._failure_limit <= self._failures_in_a_row:
            raise SetupError(
                f"{self._row.name} failed on {self._failures_in_a_row} records in a row, so the fault is "
                f"probably in this release or its settings. The last, {failures[-1].where}: "
                f"{failures[-1].cause}\nThis batch stays on its topic. If the records really are bad, set "
                "max_consecutive_failures to 0 until they have become dead letters."
            )


def _encoded(output: Routed) -> Outgoing:
    key, value = output.key.encode(), output.record.model_dump_json().encode()
    if len(key) + len(value) > MAX_RECORD_BYTES:
        raise BadRecordError(f"Its output of {len(value):,} bytes is too large for Kafka")
    return Outgoing(output.topic, key, value)


def _with_arrival(post: Post, source: ConsumerRecord) -> Post:
    if post.received_at is None and (source.timestamp or 0) > 0:
        with suppress(ValueError, OverflowError, OSError):  # the producer chose the timestamp
            return post.model_copy(
                update={"received_at": datetime.fromtimestamp(source.timestamp / 1000, UTC)}
            )
    return post


def _cause(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return describe(error)
    return str(error) if isinstance(error, BadRecordError) else f"{type(error).__name__}: {error}"
