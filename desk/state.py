"""What the API's handlers share."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Annotated, TypeVar

from fastapi import Depends, Request

from ..services.intake.cascade import Cascade
from ..services.intake.imports import Imports
from ..services.intake.watches import Watches
from ..store.base import Store
from ..store.narratives import Narratives
from ..streams.monitor import Monitor
from ..streams.resources import Resources
from ..streams.upkeep.jobs import running
from .backlog import SharedBacklog
from .errors import DeskError
from .people.accounts import Accounts
from .people.attempts import Attempts

MAX_WAITING_FOR_MODELS = 16

T = TypeVar("T")


class DeskState:
    """Pages have connections of their own, so that they never queue behind a model or a long write."""

    def __init__(self, monitor: Monitor) -> None:
        self.settings = monitor.resources.settings
        self.resources = Resources(self.settings)
        self.backlog = SharedBacklog(self.settings) if self.settings.kafka_brokers else None
        self.attempts = Attempts()
        self.triaging = threading.Lock()  # of two who take a claim at once, the second is warned
        self._monitor = monitor
        self._model_thread = ThreadPoolExecutor(1, "desk-models")
        self._waiting = 0
        cascade = Cascade(monitor, self._model_thread)
        self.imports = Imports(self.resources, cascade)
        self.watches = Watches(self.resources, cascade)

    @property
    def store(self) -> Store:
        return self.resources.store

    @property
    def accounts(self) -> Accounts:
        return Accounts(self.resources)

    @property
    def narratives(self) -> Narratives:
        return Narratives(self.resources.repository)

    async def with_models(self, work: Callable[[Monitor], T]) -> T:
        """Runs work that may load or use a model, one piece at a time."""
        if self._waiting >= MAX_WAITING_FOR_MODELS:
            raise DeskError(
                429, f"{self._waiting} checks and rulings are waiting already. Try again shortly."
            )
        self._waiting += 1
        try:
            return await asyncio.wrap_future(self._model_thread.submit(work, self._monitor))
        finally:
            self._waiting -= 1

    @contextmanager
    def kept_up(self) -> Iterator[None]:
        """Runs the upkeep, the imports and the watches, and at the end closes everything."""
        with (
            self.resources,
            self._model_thread,
            running(self._monitor.resources, self._model_thread),
            self.imports.running(),
            self.watches.running(),
        ):
            yield
        if self.backlog:
            self.backlog.close()


async def _state_of(request: Request) -> DeskState:
    state: DeskState = request.app.state.desk
    return state


Desk = Annotated[DeskState, Depends(_state_of)]
