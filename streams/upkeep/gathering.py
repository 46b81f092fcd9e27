"""Gathers evidence beside a long run: refreshes what was fetched, and looks further for spreading claims.

Both wait on other people's servers, so each has a thread and resources of its own. The re-check then finds
the new evidence, as it does any other.
"""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from ...schemas import BadRecordError, SetupError, UnavailableError
from ..resources import Resources
from ..settings import Settings

REFRESH_SECONDS = 60.0  # between two looks at what is due; a shorter run never refreshes
SPREAD_SECONDS = 10.0
_RETRY_SECONDS = 900.0
_PATIENCE_SECONDS = 3  # at the end of a run; an import is safe to cut off

Job = Callable[[Resources, Callable[[], None]], None]
log = logging.getLogger(__name__)


class _StoppedError(Exception):
    pass


@contextmanager
def gathering(settings: Settings) -> Iterator[None]:
    """Raises SetupError at once if looking further is on, but lacks a setting."""
    stopping, jobs = threading.Event(), list[tuple[Job, float]]()
    if settings.look_further and settings.look_further_posts:
        from ...evidence.looking_further import Searcher
        from .new_evidence import look_further_for_spreading

        Searcher(Resources(settings))
        jobs.append((look_further_for_spreading, SPREAD_SECONDS))
    if settings.refresh_hours or settings.fact_checker_refresh_hours:
        jobs.append((_refresh, REFRESH_SECONDS))
    threads = [
        threading.Thread(target=_repeat, args=(job, every, settings, stopping), name="gathering", daemon=True)
        for job, every in jobs
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stopping.set()
        for thread in threads:
            thread.join(_PATIENCE_SECONDS)


def _refresh(resources: Resources, checkpoint: Callable[[], None]) -> None:
    from .new_evidence import refresh_due  # a short run should not wait for the importers to load

    refresh_due(resources, checkpoint)


def _repeat(job: Job, every: float, settings: Settings, stopping: threading.Event) -> None:
    def checkpoint() -> None:
        if stopping.is_set():
            raise _StoppedError

    wait = every
    with Resources(settings) as resources:
        while not stopping.wait(wait):
            wait = max(every, _RETRY_SECONDS)
            try:
                job(resources, checkpoint)
            except _StoppedError:
                return
            except (UnavailableError, SetupError, BadRecordError) as error:
                log.warning("Gathering evidence will be tried again: %s", error)
            except Exception as error:
                log.exception("Gathering evidence failed on an unexpected %s", type(error).__name__)
            else:
                wait = every
