"""Slows the guessing of passwords."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import DeskError
from .accounts import key_of

MAX_FAILURES = 5
WINDOW_SECONDS = 60
_AT_ONCE = 4  # each hash takes 64 MB


class Attempts:
    """Names that have no account are counted too, or the refusal would tell which have one."""

    def __init__(self) -> None:
        self._failures: dict[str, list[float]] = {}
        self._counting = threading.Lock()
        self._hashing = threading.BoundedSemaphore(_AT_ONCE)

    @contextmanager
    def attempt(self, name: str) -> Iterator[None]:
        """It counts as a failure unless the block ends without an error."""
        if not self._hashing.acquire(blocking=False):
            raise DeskError(429, "Many people are signing in at once. Try again in a moment.")
        try:
            self._count(key_of(name))
            yield
            with self._counting:
                self._failures.pop(key_of(name), None)
        finally:
            self._hashing.release()

    def _count(self, key: str) -> None:
        with self._counting:
            start = time.monotonic() - WINDOW_SECONDS
            self._failures = {each: times for each, times in self._failures.items() if times[-1] > start}
            recent = [at for at in self._failures.get(key, ()) if at > start]
            if len(recent) >= MAX_FAILURES:
                wait = math.ceil(recent[0] - start)
                message = f"Too many wrong passwords. Try again in {wait} seconds."
                raise DeskError(429, message, {"retry-after": str(wait)})
            self._failures[key] = [*recent, time.monotonic()]
