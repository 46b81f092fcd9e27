"""The runs that a lane has fetched and not begun. A batch is cut from them only when its turn comes."""

import asyncio
import time
from collections import deque
from contextlib import suppress
from typing import Any, NamedTuple

from .lease import Lease


class _Held(NamedTuple):
    event: Any  # Faust's, whose message is a `Run`
    size: int
    since: float


class Inbox:
    def __init__(self, batch_size: int, wait: float) -> None:
        self._batch_size, self._wait = batch_size, wait
        self._held: deque[_Held] = deque()
        self._size = 0
        self._has_room, self._has_news = asyncio.Event(), asyncio.Event()

    async def put(self, event: Any) -> None:
        """Waits while a whole batch is held."""
        while self.is_full():
            self._has_room.clear()
            await self._has_room.wait()
        self._held.append(_Held(event, max(1, len(event.message.records)), time.monotonic()))
        self._size += self._held[-1].size
        if len(self._held) == 1 or self.is_full():
            self._has_news.set()

    def is_full(self) -> bool:
        return self._size >= self._batch_size

    def is_ripe(self) -> bool:
        """Whether a batch is full, or has waited long enough."""
        return bool(self._held) and (self.is_full() or self._time_left() <= 0)

    async def ripened(self) -> Lease:
        """The next batch's lease. What a rebalance has overtaken is dropped, to be fetched again."""
        while True:
            while self._held and self._next_lease().ended.is_set():
                self._pop()
            if self.is_ripe():
                return self._next_lease()
            self._has_news.clear()
            with suppress(TimeoutError):
                async with asyncio.timeout(self._time_left() if self._held else None):
                    await self._has_news.wait()

    def take(self, limit: float) -> list[Any]:
        """The oldest events of one lease: the first, and as many more as fit in `limit` records."""
        lease, taken = self._next_lease(), [self._pop()]
        limit -= taken[0].size
        while self._held and self._next_lease() is lease and self._held[0].size <= limit:
            taken.append(self._pop())
            limit -= taken[-1].size
        return [each.event for each in taken]

    def _time_left(self) -> float:
        return self._held[0].since + self._wait - time.monotonic()

    def _next_lease(self) -> Lease:
        lease: Lease = self._held[0].event.message.lease
        return lease

    def _pop(self) -> _Held:
        held = self._held.popleft()
        self._size -= held.size
        self._has_room.set()
        return held
