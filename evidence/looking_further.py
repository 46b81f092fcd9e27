"""Searches outside services for a claim, within a daily budget, and keeps what can be trusted as evidence."""

from dataclasses import dataclass, field
from datetime import timedelta
from typing import cast

from ..schemas import BadRecordError, Evidence, SetupError, UnavailableError
from ..schemas.base import Record, Timestamp, digest, now
from ..store.repositories import Query, RecordKind
from .adding import Tally, add_items
from .fetching.checks import held_nowhere_else
from .fetching.searches import SEARCHES, keywords
from .fetching.sources import Home
from .importers.fields import looks_like_a_fact_check
from .settings import listed
from .sites import is_on
from .trust import LOOKED_FURTHER, is_recognised

_FAILED = ""


class BudgetSpentError(UnavailableError):
    """Until midnight, UTC."""


class Day(Record):
    """One record a day, so that one atomic update both checks and spends the budget."""

    at: Timestamp
    searched: tuple[str, ...] = ()  # a digest for each claim


DAYS = RecordKind("looked-further", 1, Day, numbers=("at",))


@dataclass
class Found:
    query: str  # what was sent
    left_today: int
    kept: list[Evidence] = field(default_factory=list)
    passed_over: list[Evidence] = field(default_factory=list)  # web pages, to read but not to decide by
    failures: list[str] = field(default_factory=list)  # of some of the services


class Searcher:
    """Raises SetupError if looking further is off, or a service lacks a setting."""

    def __init__(self, home: Home) -> None:
        self._home, self._settings = home, home.settings
        if not (names := listed(self._settings.look_further)):
            raise SetupError(
                "Looking further is off, since it sends a claim's words to other services. "
                f"To allow it, set look_further to any of {', '.join(SEARCHES)}."
            )
        self._searches = {name: SEARCHES[name](self._settings) for name in names}

    def search(self, text: str) -> Found:
        """Raises BudgetSpentError, or the first service's error if none of them answers."""
        return cast(Found, self.search_once(text, None))

    def search_once(self, text: str, subject: str | None) -> Found | None:
        """None if `subject`, such as a narrative's id, has been searched for today."""
        if not (query := keywords(text)):
            raise BadRecordError("The claim has no words to search for.")
        key, today = digest(subject or query), now().date().isoformat()
        if (left := self._spend(today, key, once=subject is not None)) is None:
            return None
        found, errors = Found(query, left), list[Exception]()
        for name, search in self._searches.items():
            try:
                for each in search.look_up(text):
                    (
                        found.kept if name != "searxng" or self._is_reliable(each) else found.passed_over
                    ).append(each)
            except (UnavailableError, SetupError, BadRecordError) as error:
                errors.append(error)
        if len(errors) == len(self._searches):
            self._allow_again(today, key)
            raise errors[0]
        found.failures = list(map(str, errors))
        add_items(
            self._home, held_nowhere_else(found.kept, self._home.index, LOOKED_FURTHER), Tally(LOOKED_FURTHER)
        )
        return found

    def _is_reliable(self, page: Evidence) -> bool:
        """Anyone can write a web page, and a fact-check's quotes the falsehood."""
        if looks_like_a_fact_check(page.url, page.title) or is_recognised(page.url, self._settings):
            return False
        return any(site == "*" or is_on(page.url, site) for site in listed(self._settings.look_further_sites))

    def _spend(self, today: str, key: str, *, once: bool) -> int | None:
        """What is left afterwards."""
        budget, days = self._settings.look_further_daily, self._home.repository(DAYS)
        before = Day(at=now())

        def spent(held: dict[str, Day]) -> dict[str, Day]:
            nonlocal before
            before = held.get(today) or Day(at=now())
            if len(before.searched) >= budget or (once and key in before.searched):
                return {}
            return {today: before.model_copy(update={"searched": (*before.searched, key)})}

        if days.update([today], spent):
            if not before.searched:
                days.remove(Query(below={"at": now() - timedelta(days=2)}))
            return budget - len(before.searched) - 1
        if once and key in before.searched:
            return None
        raise BudgetSpentError(
            f"Today's budget for looking further is spent: look_further_daily is {budget:,}. "
            "It starts again at midnight, UTC."
        )

    def _allow_again(self, today: str, key: str) -> None:
        """The requests were sent, so they still count."""

        def unnamed(held: dict[str, Day]) -> dict[str, Day]:
            return {
                name: day.model_copy(
                    update={"searched": tuple(_FAILED if each == key else each for each in day.searched)}
                )
                for name, day in held.items()
            }

        self._home.repository(DAYS).update([today], unnamed)
