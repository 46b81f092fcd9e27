"""Gathers an input into batches for the local runner."""

from collections.abc import Iterable, Iterator
from time import monotonic
from typing import NamedTuple

from ..schemas import DeadLetter, Post

_MOST_POSTS = 384
_MOST_CHARS = 40_000
_GROWTH = 4
_LARGE = 64
_LONGEST_WAIT = 0.2  # seconds that a batch's first post waits for the source to give others


class Batch(NamedTuple):
    items: list[Post | DeadLetter]
    is_ahead: bool = False  # whether the source is: it filled a large batch with no wait


def batches(items: Iterable[Post | DeadLetter | None]) -> Iterator[Batch]:
    """Batches start small and grow, so that the first verdicts come at once, as do those of a slow source.

    An idle source gives empty ones.
    """
    batch: list[Post | DeadLetter] = []
    size, chars, began = 1, 0, monotonic()
    try:
        for item in items:
            if item is not None:
                batch.append(item)
                chars += len(item.text if isinstance(item, Post) else item.payload)
            is_slow = item is None or monotonic() - began > _LONGEST_WAIT
            is_full = len(batch) >= size or chars >= _MOST_CHARS
            if is_slow or is_full:
                done, batch = batch, []
                yield Batch(done, is_full and size >= _LARGE)
                size, chars = min(_GROWTH * size, _MOST_POSTS) if done else size, 0
                began = monotonic()
    except Exception:
        yield Batch(batch)  # what was read before the input failed still counts
        raise
    yield Batch(batch)
