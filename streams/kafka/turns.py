"""Who gets a worker's one model thread next."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from typing import NamedTuple

from .lanes import Priority

# How long each lets later requests go first. So detection leads, and still nothing waits for ever.
PATIENCE_SECONDS: Mapping[Priority, float] = {"first": 0, "urgent": 1, "normal": 5}
# A lane with more to do must deliver its outputs before it asks again. Its place is kept for this long.
RETURN_SECONDS = 0.25


class _Request(NamedTuple):
    due: float
    patience: float
    granted: asyncio.Future[None]


class _KeptPlace(NamedTuple):
    until: float
    patience: float


class Turns:
    """The earliest deadline goes first. A request's deadline is its time plus its priority's patience."""

    def __init__(self, patience: Mapping[Priority, float] = PATIENCE_SECONDS) -> None:
        self._patience = patience
        self._requests: list[_Request] = []
        self._kept: dict[str, _KeptPlace] = {}
        self._is_taken = False

    @asynccontextmanager
    async def turn(
        self, name: str, priority: Priority, has_more: Callable[[], bool] = lambda: False
    ) -> AsyncIterator[None]:
        loop, patience = asyncio.get_running_loop(), self._patience[priority]
        request = _Request(loop.time() + patience, patience, loop.create_future())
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
        if self._is_taken or not self._requests:
            return
        loop = asyncio.get_running_loop()
        request = min(self._requests, key=lambda each: each.due)
        ahead = (place.until for place in self._kept.values() if place.patience < request.patience)
        not_before = min(max(ahead, default=0), request.due)
        if not_before > loop.time():
            loop.call_at(not_before, self._grant)
        else:
            self._is_taken = True
            request.granted.set_result(None)
