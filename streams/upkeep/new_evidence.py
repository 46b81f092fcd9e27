"""The two jobs that bring in evidence: refreshing what was fetched, and looking further for what spreads."""

import logging
from collections.abc import Callable
from datetime import timedelta

from ...evidence.adding import Observer, Tally
from ...evidence.fetching.searches import keywords
from ...evidence.fetching.sources import FETCHES, Fetch, fetch_sources, fetched_before
from ...evidence.importers import Problem
from ...evidence.looking_further import Searcher
from ...evidence.trust import FACT_CHECKERS
from ...schemas.base import now
from ...schemas.narratives import HOUR
from ...store.narratives import Narratives
from ..resources import Resources

_MOST_NARRATIVES = 1_000

log = logging.getLogger(__name__)


class _Logged(Observer):
    def __init__(self, checkpoint: Callable[[], None]) -> None:
        self._checkpoint = checkpoint

    def status(self, text: str) -> None:
        self._checkpoint()

    def problem(self, problem: Problem, tally: Tally) -> None:
        if problem.rejected:
            log.warning("Refreshing evidence: %s: %s", problem.where, problem.cause)


def refresh_due(resources: Resources, checkpoint: Callable[[], None]) -> None:
    """`checkpoint` is called often, and raises if the run is ending."""
    settings = resources.settings
    for source in fetched_before(resources):
        hours = settings.fact_checker_refresh_hours if source == FACT_CHECKERS else settings.refresh_hours
        if hours and _take_turn(resources, source, timedelta(hours=hours)):
            for name, tally in fetch_sources(resources, [source], _Logged(checkpoint)):
                log.info("Refreshed %s: %d new, %d updated", name, tally.added, tally.replaced)
                checkpoint()


def look_further_for_spreading(resources: Resources, checkpoint: Callable[[], None]) -> None:
    """The fastest first, each at most once a day."""
    recent = Narratives(resources.repository).top(
        since=now() - HOUR, labels=["unverified"], limit=_MOST_NARRATIVES
    )
    # One account that repeats itself must not use up the budget.
    spreading = [
        row
        for row in recent
        if row.rate >= resources.settings.look_further_posts and row.authors != 1 and not row.reviewed
    ]
    if not spreading:
        return
    searcher = Searcher(resources)
    verdicts = resources.store.get_verdicts([row.verdict_id for row in spreading])
    for row in sorted(spreading, key=lambda row: -row.rate):
        checkpoint()
        if (verdict := verdicts.get(row.verdict_id)) and keywords(text := verdict.resolved or verdict.text):
            found = searcher.search_once(text, row.id)
            for failure in found.failures if found else ():
                log.warning("Looking further: %s", failure)


def _take_turn(resources: Resources, source: str, interval: timedelta) -> bool:
    """For one process of many. A fetch records its own success, so a failed one is soon due again."""

    def taken(held: dict[str, Fetch]) -> dict[str, Fetch]:
        if source not in held:  # fetched by a release that did not record when
            return {source: Fetch(at=now())}
        last = held[source]
        is_due = last.at + interval <= now() and (
            not last.tried_at or last.tried_at + min(interval, HOUR) <= now()
        )
        return {source: Fetch(at=last.at, tried_at=now())} if is_due else {}

    written = resources.repository(FETCHES).update([source], taken).get(source)
    return bool(written and written.tried_at)
