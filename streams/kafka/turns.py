"""Who gets a model thread next."""

import asyncio
import math
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import NamedTuple

from .lanes import Priority

# How long each lets later requests go first. So detection leads, and still nothing waits for ever.
PATIENCE_SECONDS: Mapping[Priority, float] = {"first": 0, "urgent": 1, "normal": 5}
# A lane with more to do must deliver its outputs before it asks again. Its place is kept for this long.
RETURN_SECONDS = 0.25
# A thread whose batches have been full for this long is falling behind. One that is only busy is not.
BEHIND_SECONDS = 10
_BETWEEN_FULL_BATCHES = 3  # seconds, at most


class _Request(NamedTuple):
    due: float
    priority: Priority
    patience: float
    granted: asyncio.Future[None]


class _KeptPlace(NamedTuple):
    until: float
    patience: float


class Turns:
    """The earliest deadline goes first. A request's deadline is its time plus its priority's patience.

    While the thread of `yields_to` is falling behind, normal work here waits out its whole patience.
    """

    def __init__(
        self, yields_to: "Turns | None" = None, patience: Mapping[Priority, float] = PATIENCE_SECONDS
    ) -> None:
        self._yields_to, self._patience = yields_to, patience
        self._requests: list[_Request] = []
        self._kept: dict[str, _KeptPlace] = {}
        self._is_taken = False
        self._full_since = self._last_full = -math.inf
        self._timer: asyncio.TimerHandle | None = None

    def is_behind(self, now: float) -> bool:
        is_still_full = self._is_busy(now) and now - self._last_full <= _BETWEEN_FULL_BATCHES
        return is_still_full and now - self._full_since >= BEHIND_SECONDS

    def note_full_batch(self) -> None:
        now = asyncio.get_running_loop().time()
        if now - self._last_full > _BETWEEN_FULL_BATCHES:
            self._full_since = now
        self._last_full = now

    def _is_busy(self, now: float) -> bool:
        return bool(self._requests) or any(place.until > now for place in self._kept.values())

    @asynccontextmanager
    async def turn(
        self, name: str, priority: Priority, has_more: Callable[[], bool] = lambda: False
    ) -> AsyncIterator[None]:
        loop, patience = asyncio.get_running_loop(), self._patience[priority]
        request = _Request(loop.time() + patience, priority, patience, loop.create_future())
        self._requests.append(request)
        self._kept.pop(name, None)
        self._grant()
        try:
            await asyncio.shield(request.granted)
            yield
            if has_more():
                self._kept[name] = _KeptPlace(loop.time() + RETURN_SECONDS, patience)
        finally:
            self._requests.remove(request)
            if request.granted.done():
                self._is_taken = False
            self._grant()

    def _grant(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._is_taken or not self._requests:
            return
        loop = asyncio.get_running_loop()
        now = loop.time()
        free = [each for each in self._requests if self._not_before(each, now) <= now]
        if free:
            self._is_taken = True
            min(free, key=lambda each: each.due).granted.set_result(None)
        else:
            soonest = min(self._not_before(each, now) for each in self._requests)
            self._timer = loop.call_at(soonest, self._grant)

    def _not_before(self, request: _Request, now: float) -> float:
        holds = [place.until for place in self._kept.values() if place.patience < request.patience]
        if request.priority == "normal" and self._yields_to and self._yields_to.is_behind(now):
            holds.append(now + RETURN_SECONDS)
        return min(max(holds, default=now), request.due)
