"""The jobs that go on beside the cascade: alert delivery, re-checks, retention and narratives' rows.

Each is safe in any number of processes at once. All but delivery take turns with a runner's stages, a second
or two at a time.
"""

import logging
import threading
import time
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property
from typing import TYPE_CHECKING

from ...agents import alerting, verify
from ...claims.narratives.keeper import Keeper
from ...schemas import SetupError, UnavailableError, Verdict
from ...schemas.base import now
from ..alerting import alerts_of, delivering
from ..resources import Resources
from ..topology import STORE, storing_of
from .gathering import gathering

if TYPE_CHECKING:
    from .rechecking import Rechecking

TICK_SECONDS = 0.5
_FIRST_AFTER_SECONDS = 5  # the first posts come first
_OFTEN_SECONDS, _SELDOM_SECONDS = 5, 60
NARRATIVES, RECHECK, RETENTION = "narratives", "re-check", "retention"
JOBS = (NARRATIVES, RECHECK, RETENTION, "alerts")

log = logging.getLogger(__name__)


@dataclass
class _Job:
    name: str
    step: Callable[[], bool | None]  # true if more is left
    every: float  # seconds
    due_at: float
    has_run: bool = False


class Upkeep:
    """Has the jobs that go with these stages, or else all of them."""

    def __init__(
        self,
        resources: Resources,
        stages: Collection[str] | None = None,
        on_failure: Callable[[str], object] = lambda job: None,
    ) -> None:
        self._resources, self._on_failure = resources, on_failure
        self._delivers = stages is None or alerting.NAME in stages
        stores = stages is None or STORE in stages
        verifies = stages is None or verify.NUMBERS in stages or verify.TEXT in stages
        schedule: list[tuple[bool, Callable[[], bool | None], float]] = [
            (stores, lambda: self._keeper.catch_up(), _OFTEN_SECONDS),
            (verifies, self._recheck, _OFTEN_SECONDS),
            (stores, self._apply_retention, _SELDOM_SECONDS),
            (self._delivers and stages is not None, self._count_alerts, _OFTEN_SECONDS),
        ]
        self.alerts_waiting = 0
        self._revised: list[Verdict] = []
        first = time.monotonic() + _FIRST_AFTER_SECONDS
        self._jobs = [
            _Job(name, step, every, first)
            for name, (is_ours, step, every) in zip(JOBS, schedule, strict=True)
            if is_ours
        ]

    @contextmanager
    def delivering(self) -> Iterator[None]:
        """Alerts go out, and evidence comes in, in threads of their own. A clean exit sends what is due."""
        verifies = any(job.name == RECHECK for job in self._jobs)
        with (
            gathering(self._resources.settings) if verifies else nullcontext(),
            delivering(self._resources) if self._delivers else nullcontext(),
        ):
            yield

    def begin(self) -> None:
        """Before the first post of an input."""
        if any(job.name == RECHECK for job in self._jobs):
            self._run(_Job(RECHECK, lambda: self._rechecking.notice_changes(), every=0, due_at=0))

    @property
    def is_due(self) -> bool:
        return any(job.due_at <= time.monotonic() for job in self._jobs)

    def run_due(self) -> list[Verdict]:
        """Returns the verdicts that a re-check changed."""
        for job in self._jobs:
            if job.due_at <= time.monotonic():
                self._run(job)
        revised, self._revised = self._revised, []
        return revised

    def finish(self) -> None:
        """At the end of an input, however short: the rows are brought up to date, and old records go."""
        for job in self._jobs:
            if job.name == NARRATIVES or (job.name == RETENTION and not job.has_run):
                self._run(job)

    def _run(self, job: _Job) -> None:
        """A failure is logged and tried again later: it must not stop the stream."""
        began, has_more = time.monotonic(), False
        try:
            has_more = bool(job.step())
        except (UnavailableError, SetupError) as error:
            log.warning("Upkeep (%s) will be tried again: %s", job.name, error)
            self._on_failure(job.name)
        except Exception as error:
            log.exception("Upkeep (%s) failed on an unexpected %s", job.name, type(error).__name__)
            self._on_failure(job.name)
        ended, job.has_run = time.monotonic(), True
        # With more left, it takes half of the time at most, so that new posts are not held up.
        job.due_at = ended + (ended - began if has_more else job.every)

    def _apply_retention(self) -> bool:
        from .retention import apply_retention

        with storing_of(self._resources).forgetting(expired=True) as forget:
            apply_retention(self._resources, forget)
        return self._keeper.retire(now() - timedelta(days=self._resources.settings.narrative_days))

    def _count_alerts(self) -> None:
        self.alerts_waiting = alerts_of(self._resources).waiting()

    def _recheck(self) -> bool:
        has_more = self._rechecking.step()
        self._revised += self._rechecking.revised
        return has_more

    @cached_property
    def _keeper(self) -> Keeper:
        return Keeper(self._resources)

    @cached_property
    def _rechecking(self) -> "Rechecking":
        from .rechecking import Rechecking

        return Rechecking(self._resources)


@contextmanager
def running(resources: Resources, models: Executor | None = None) -> Iterator[None]:
    """All the jobs, in the background. `models` is the thread, if any, in which others use the models."""
    upkeep, stopping = Upkeep(resources), threading.Event()

    def keep_up() -> None:
        while not stopping.wait(TICK_SECONDS):
            if upkeep.is_due:
                models.submit(upkeep.run_due).result() if models else upkeep.run_due()

    thread = threading.Thread(target=keep_up, name="upkeep", daemon=True)
    with upkeep.delivering():
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join()
