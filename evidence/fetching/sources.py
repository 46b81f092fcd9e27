"""The sources of `evidence fetch`. One that fails leaves its evidence as it was, and the others go on."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Protocol

import httpx

from ...schemas import BadRecordError, Evidence, SetupError, UnavailableError
from ...schemas.base import Record, Timestamp, now
from ...store.repositories import Query, RecordKind, Repository, T
from ..adding import UNOBSERVED, Destination, Item, Observer, Tally, add_items
from ..importers import Problem
from ..settings import EvidenceSettings
from ..statistics.series import WORLD_BANK as WORLD_BANK_PUBLISHER
from ..trust import CLAIM_REVIEW, FACT_CHECKERS, WIKIPEDIA, WORLD_BANK, fact_checkers, is_recognised
from . import claim_review, wikipedia, world_bank
from .checker_feeds import PAGES_READ, Follower
from .checks import held_nowhere_else, in_languages
from .downloads import new_client

REFRESHED = (WORLD_BANK, FACT_CHECKERS, CLAIM_REVIEW)  # the quick ones first; Wikipedia takes hours
SIMPLE_WIKIPEDIA = "simple-wikipedia"
_NAMED = (*REFRESHED, SIMPLE_WIKIPEDIA, WIKIPEDIA)


class Fetch(Record):
    """When a source, or a part of a Wikipedia dump, was last fetched whole."""

    at: Timestamp
    tried_at: Timestamp | None = None  # when a refresh began, if it has not ended well


FETCHES = RecordKind("fetches", 1, Fetch)


class Home(Destination, Protocol):
    @property
    def settings(self) -> EvidenceSettings: ...

    def repository(self, kind: RecordKind[T]) -> Repository[T]: ...


def fetched_before(home: Home) -> list[str]:
    """The sources that a refresh covers: removing a collection stops it."""
    held = {each.name for each in home.index.collections()}
    return [source for source in REFRESHED if source in held]


def fetch_sources(
    home: Home, sources: Sequence[str], observer: Observer = UNOBSERVED
) -> Iterator[tuple[str, Tally]]:
    """A name and a tally for each feed, indicator or file, as it is done. A failure is a rejection in it."""
    wanted = _spelt_out(sources or fetched_before(home) or REFRESHED)
    with new_client(home.settings.contact) as client:
        fetcher = _Fetcher(home, client, observer)
        for source, codes in wanted.items():
            is_whole = True
            for name, tally in fetcher.fetch(source, codes):
                is_whole &= bool(tally.read) or not tally.rejected
                yield name, tally
            if is_whole and source in REFRESHED and not codes:
                home.repository(FETCHES).put({source: Fetch(at=now())})


def _spelt_out(sources: Sequence[str]) -> dict[str, list[str]]:
    """Each source, in order, and for the World Bank any indicators that were chosen."""
    spellings, chosen = {name.replace("-", ""): name for name in _NAMED}, dict[str, list[str]]()
    for source in (part.strip() for each in sources for part in each.split(",") if part.strip()):
        if name := spellings.get(source.lower().replace("-", "")):
            chosen.setdefault(name, [])
        elif "." in source or "_" in source:
            chosen.setdefault(WORLD_BANK, []).append(source)
        else:
            raise SetupError(
                f"There is no source {source!r}. Choose claim-review, fact-checkers, world-bank, wikipedia, "
                "simple-wikipedia, or an indicator's code, such as SP.POP.TOTL."
            )
    return {name: chosen[name] for name in _NAMED if name in chosen}


class _Fetcher:
    def __init__(self, home: Home, client: httpx.Client, observer: Observer) -> None:
        self._home, self._client, self._observer = home, client, observer
        self._settings, self._languages = home.settings, home.settings.language_codes
        self._failure: BadRecordError | UnavailableError | None = None  # of the last `_add`

    def fetch(self, source: str, codes: Sequence[str]) -> Iterator[tuple[str, Tally]]:
        if source == WORLD_BANK:
            yield from self._indicators(codes)
        elif source == FACT_CHECKERS:
            yield from self._checker_feeds()
        elif source == CLAIM_REVIEW:
            items = claim_review.feed_items(
                self._client, self._settings.claim_review_feed_url, self._observer
            )
            yield (
                source,
                self._add(source, source, self._with_count_of_unrecognised(self._checks(items, source))),
            )
        else:
            for edition in ["simple"] if source == SIMPLE_WIKIPEDIA else self._languages:
                yield from self._wikipedia(edition)

    def _add(self, name: str, collection: str, items: Iterable[Item]) -> Tally:
        """What came before a failure is kept."""

        def until_failure() -> Iterator[Item]:
            try:
                yield from items
            except (BadRecordError, UnavailableError) as error:
                self._failure = error
                yield Problem(name, f"could not be fetched: {error}")

        self._failure = None
        tally, words_only = Tally(collection), collection == WIKIPEDIA
        return add_items(self._home, until_failure(), tally, words_only=words_only, observer=self._observer)

    def _checks(self, items: Iterable[Item], name: str, collection: str = CLAIM_REVIEW) -> Iterator[Item]:
        return held_nowhere_else(in_languages(items, self._languages, name), self._home.index, collection)

    def _with_count_of_unrecognised(self, items: Iterable[Item]) -> Iterator[Item]:
        count = 0
        for item in items:
            count += isinstance(item, Evidence) and not is_recognised(item.url, self._settings)
            yield item
        if count:
            cause = f"{count:,} are from unrecognised sites, and decide nothing; see `evidence checkers`"
            yield Problem(CLAIM_REVIEW, cause, rejected=False)

    def _indicators(self, codes: Sequence[str]) -> Iterator[tuple[str, Tally]]:
        held = (
            each.id for each in self._home.index.series.headings() if each.publisher == WORLD_BANK_PUBLISHER
        )
        wanted = list(dict.fromkeys(codes or sorted(held) or world_bank.USUAL_INDICATORS))
        for code in wanted:
            yield code, (tally := self._add(code, WORLD_BANK, self._indicator(code)))
            if isinstance(self._failure, UnavailableError) and code != wanted[-1]:
                self._observer.problem(
                    Problem(WORLD_BANK, f"no indicator after {code} was asked for", False), tally
                )
                return

    def _indicator(self, code: str) -> Iterator[Item]:
        series, faults = world_bank.fetch_indicator(
            self._client,
            self._settings.world_bank_url,
            code,
            lambda page, pages: self._observer.status(f"{code}: page {page} of {pages}"),
        )
        yield from (Problem(code, str(fault)) for fault in faults)
        yield from series

    def _checker_feeds(self) -> Iterator[tuple[str, Tally]]:
        feeds = {
            site: checker.feed
            for site, checker in fact_checkers(self._settings).items()
            if checker.feed and set(checker.languages) & set(self._languages)
        }
        if not feeds:
            cause = "no recognised fact-checker has a feed in the languages in use; see `evidence checkers`"
            yield (
                FACT_CHECKERS,
                self._add(FACT_CHECKERS, FACT_CHECKERS, [Problem(FACT_CHECKERS, cause, False)]),
            )
        pages_read = self._home.repository(PAGES_READ)
        if FACT_CHECKERS not in fetched_before(self._home):
            pages_read.remove(Query())
        for site, feed in feeds.items():
            follower = Follower(self._client, site, feed, pages_read)
            # A list, since what came before a failure would otherwise be lost with its batch.
            found: list[Item] = []
            try:
                found.extend(follower.items(self._observer))
            except (BadRecordError, UnavailableError) as error:
                found.append(Problem(site, f"could not be fetched: {error}"))
            tally = self._add(site, FACT_CHECKERS, self._checks(found, site, FACT_CHECKERS))
            if not self._failure:
                follower.remember()
            yield site, tally

    def _wikipedia(self, edition: str) -> Iterator[tuple[str, Tally]]:
        try:
            parts = wikipedia.latest_parts(self._client, self._settings.wikipedia_dumps_url, edition)
        except (BadRecordError, UnavailableError) as error:
            yield (
                WIKIPEDIA,
                self._add(WIKIPEDIA, WIKIPEDIA, [Problem(WIKIPEDIA, f"could not be fetched: {error}")]),
            )
            return
        fetches = self._home.repository(FETCHES)
        if WIKIPEDIA not in {each.name for each in self._home.index.collections()}:
            fetches.put({name: None for name, _ in fetches.items() if name not in REFRESHED})
        done = fetches.get(list(parts))
        for number, (name, url) in enumerate(parts.items(), 1):
            shown = f"{name} ({number} of {len(parts)})"
            if name in done:
                yield shown, Tally(WIKIPEDIA)
                continue
            tally = self._add(name, WIKIPEDIA, wikipedia.part_items(self._client, name, url, self._observer))
            if not tally.rejected:
                fetches.put({name: Fetch(at=now())})
            yield shown, tally
            if isinstance(self._failure, UnavailableError):
                return
