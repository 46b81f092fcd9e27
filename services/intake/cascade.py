"""Where the desk's posts go: to the workers if there are brokers, or else through the cascade here."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor
from contextlib import contextmanager
from typing import NamedTuple

from ...schemas import DeadLetter, Post, Topic, Verdict
from ...schemas.base import now
from ...streams.monitor import Monitor

# Small, since checks and rulings wait for the models until a batch is done.
_MOST_ITEMS, _MOST_CHARS = 48, 3_000

Batch = Sequence[Post | DeadLetter]


class Outcome(NamedTuple):
    verdicts: list[Verdict]  # none if the workers give them
    rejected: list[DeadLetter]


class Cascade:
    def __init__(self, monitor: Monitor, models: Executor) -> None:
        """`models` is the one thread in which the monitor may be used."""
        self.settings = monitor.resources.settings
        self.publishes = bool(self.settings.kafka_brokers)
        self.models = models
        self.monitor = monitor

    @contextmanager
    def opened(self) -> Iterator[Callable[[Batch], Outcome]]:
        """Gives a function that returns once its batch is stored, or is safe on Kafka."""
        if not self.publishes:
            yield lambda batch: self.models.submit(self._walk, batch).result()
            return
        from ...streams.kafka.publisher import Publisher

        def publish(batch: Batch) -> Outcome:
            for item in batch:
                topic, key = (
                    (Topic.POSTS, item.key) if isinstance(item, Post) else (Topic.DEAD_LETTERS, item.id)
                )
                publisher.send(topic, key, item.model_dump_json().encode())
            publisher.flush()
            return Outcome([], [item for item in batch if isinstance(item, DeadLetter)])

        with Publisher(self.settings, linger_ms=0) as publisher:
            yield publish

    def batches(self, items: Iterable[Post | DeadLetter | None]) -> Iterator[Batch]:
        """None ends a batch, even an empty one, and nothing more is asked for until it has been taken."""
        scale = 20 if self.publishes else 1
        batch: list[Post | DeadLetter] = []
        chars = 0
        for item in items:
            if item is not None:
                batch.append(item)
                chars += len(item.all_text) if isinstance(item, Post) else 0
            if item is None or len(batch) >= scale * _MOST_ITEMS or chars >= scale * _MOST_CHARS:
                yield batch
                batch, chars = [], 0
        yield batch

    def _walk(self, batch: Batch) -> Outcome:
        posts = [
            item.model_copy(update={"received_at": item.received_at or now()})
            for item in batch
            if isinstance(item, Post)
        ]
        letters = [item for item in batch if isinstance(item, DeadLetter)]
        events = self.monitor.runner.walk({Topic.POSTS: posts, Topic.DEAD_LETTERS: letters})
        return Outcome(
            [event for event in events if isinstance(event, Verdict)],
            [event for event in events if isinstance(event, DeadLetter)],
        )
