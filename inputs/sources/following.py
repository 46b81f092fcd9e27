"""Keeps a source connected, and hands on each of its posts once."""

import logging
import random
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from queue import Empty, Full, Queue
from threading import Event, Thread

import httpx
from websockets.exceptions import WebSocketException

from ...files.source import IDLE_SECONDS
from ...schemas import BadRecordError, DeadLetter, Post, SetupError
from ..readers.threads import Threads
from .cursors import Cursor
from .filters import FILTERED_OUT
from .source import Arrival, Position, RefusedError, Source

_QUEUED = 1_000
_SAVE_SECONDS = 2.0
_LONGEST_ASKED_WAIT = 3_600.0

log = logging.getLogger(__name__)


def follow(
    source: Source, cursor: Cursor, retry_seconds: float, on_skip: Callable[[str], None]
) -> Generator[Post | DeadLetter | None]:
    """None comes at least every few seconds. Ask for more after it only once all before it is safe.

    Raises SetupError if the source refuses us for good.
    """
    reader = _Reader(source, cursor.position, retry_seconds)
    reader.start()
    threads = Threads()  # before the filters, which may drop the post that a reply answers
    try:
        is_over = False
        while not is_over:
            until = time.monotonic() + _SAVE_SECONDS
            while time.monotonic() < until:
                try:
                    arrival = reader.arrivals.get(timeout=IDLE_SECONDS)
                except Empty:
                    is_over = not reader.is_alive() and reader.arrivals.empty()
                    break
                for reason in arrival.skipped:
                    on_skip(reason)
                for item in arrival.items:
                    wanted = (
                        source.filters.applied_to(threads.with_parent(item))
                        if isinstance(item, Post)
                        else item
                    )
                    if wanted is None:
                        on_skip(FILTERED_OUT)
                    elif cursor.is_new(wanted):
                        yield wanted
                cursor.position = arrival.position or cursor.position
            yield None
            cursor.save()
        if reader.failure:
            raise reader.failure
    finally:
        reader.stopping.set()


def back_off(error: Exception, failures: int, first: float) -> float:
    """Seconds to wait. With a first wait of 0.25, these are the waits that X asks for."""
    doubling = 2.0 ** min(failures - 1, 16)
    if not isinstance(error, RefusedError):
        return first * min(doubling, 64)
    ours = min(240 * doubling, 3_840) if error.status == 429 else min(20 * doubling, 1_280)
    return max(first, min(error.wait, _LONGEST_ASKED_WAIT)) if error.wait > 0 else first * ours


class _Reader(Thread):
    """Reads while the models work. When its queue is full it waits, and the service holds the rest."""

    def __init__(self, source: Source, position: Position, retry_seconds: float) -> None:
        super().__init__(name=source.name, daemon=True)
        self.arrivals: Queue[Arrival] = Queue(_QUEUED)
        self.stopping = Event()
        self.failure: Exception | None = None
        self._source = source
        self._position = position
        self._retry_seconds = retry_seconds
        self._failures = 0
        self._has_worked = False

    def run(self) -> None:
        # Not tenacity: it cannot start its count of failures anew when a connection has made progress.
        try:
            while not (self._source.is_finished or self.stopping.is_set()):
                self.stopping.wait(self._connection())
        except Exception as error:
            self.failure = error

    def _connection(self) -> float:
        """Reads one to its end, and says how long to wait before the next."""
        source, started = self._source, time.monotonic()
        error: Exception = ConnectionError("the server closed the connection")
        try:
            for arrival in source.connect(self._position):
                self._has_worked = True
                source.last_heard_at, source.trouble = time.time(), None
                source.last_event_at = arrival.event_at or source.last_event_at
                if arrival.position and arrival.position != self._position:
                    self._position, self._failures = arrival.position, 0
                if arrival.items or arrival.position:
                    self._put(arrival)
                if self.stopping.is_set():
                    return 0
            if source.is_finished or source.pause() is not None:
                self._failures = 0
                return source.pause() or 0
        except (RefusedError, BadRecordError, OSError, httpx.HTTPError, WebSocketException) as caught:
            error = caught
        if self.stopping.is_set():
            return 0
        self._give_up_if_hopeless(error)
        was_steady = time.monotonic() - started > 120 * self._retry_seconds
        self._failures = 1 if was_steady else self._failures + 1
        wait = back_off(error, self._failures, self._retry_seconds) * random.uniform(1, 1.2)
        is_silent = isinstance(error, TimeoutError | httpx.TimeoutException)
        cause = "it has gone silent" if is_silent else str(error)[:200] or type(error).__name__
        if not (is_silent and self._has_worked and source.filters.accounts):  # a few accounts often are
            source.trouble = f"{source.name}: {cause.rstrip('.')}."
            log.warning("%s Trying again in %.0f s.", source.trouble, max(wait, 1))
        return wait

    def _give_up_if_hopeless(self, error: Exception) -> None:
        """An address that has worked is tried for ever, unless our token is refused."""
        status = error.status if isinstance(error, RefusedError) else 0
        is_wrong = isinstance(error, BadRecordError) or (
            400 <= status < 500 and status not in (408, 409, 429)
        )
        if status in (401, 402) or (is_wrong and not self._has_worked):
            raise SetupError(f"{self._source.name}: {error}. {self._source.advice}")

    def _put(self, arrival: Arrival) -> None:
        while not self.stopping.is_set():
            with suppress(Full):
                return self.arrivals.put(arrival, timeout=IDLE_SECONDS)
        return None
