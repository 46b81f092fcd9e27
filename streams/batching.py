"""Gathers an input into batches for the local runner."""

import time
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ..schemas import DeadLetter, Post

_MOST_POSTS = 384
_MOST_CHARS = 40_000
_LONGEST_WAIT = 0.2  # seconds that a batch's first post waits for the source to give others


class Batch(NamedTuple):
    items: list[Post | DeadLetter]
    is_full: bool = False  # the source is ahead of us


def batches(items: Iterable[Post | DeadLetter | None]) -> Iterator[Batch]:
    """Batches start small and grow, so that the first verdicts come at once, as do those of a slow source.

    An idle source gives empty ones.
    """
    batch: list[Post | DeadLetter] = []
    size, chars, began = 1, 0, time.monotonic()
    try:
        for item in items:
            if item is not None:
                batch.append(item)
                chars += len(item.text if isinstance(item, Post) else item.payload)
            is_slow = item is None or time.monotonic() - began > _LONGEST_WAIT
            is_full = len(batch) >= _MOST_POSTS or chars >= _MOST_CHARS
            if is_slow or is_full or len(batch) >= size:
                done, batch = batch, []
                size, chars = min(2 * size, _MOST_POSTS) if done else size, 0
                yield Batch(done, is_full)
                began = time.monotonic()
    except Exception:
        yield Batch(batch)  # what was read before the input failed still counts
        raise
    yield Batch(batch)
