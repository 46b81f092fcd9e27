"""A recognised fact-checker's own RSS or Atom feed, and the ClaimReview of the pages that it links to."""

import time
from collections.abc import Iterator
from datetime import timedelta
from io import BytesIO

import httpx
from selectolax.lexbor import LexborHTMLParser

from ...files import decode
from ...schemas import BadRecordError, Evidence
from ...schemas.base import Record, Timestamp, digest, now
from ...store.repositories import Query, RecordKind, Repository
from ..adding import Observer
from ..importers import Problem
from ..importers.fields import link
from ..importers.pages import page_reviews
from ..sites import is_on, link_host
from .downloads import content_of

MAX_PAGES = 50  # of one feed in one fetch
PAUSE_SECONDS = 1.0  # between two pages of one site
_MAX_BYTES = 10_000_000
_TRIES = 2  # the next refresh is another
_READ_AGAIN_AFTER = timedelta(days=7)  # a rating may be corrected without a word in the feed


class PageRead(Record):
    at: Timestamp


PAGES_READ = RecordKind("fetched-pages", 1, PageRead, numbers=("at",))


class Follower:
    """One fetch of one feed. It asks for no page outside the fact-checker's site."""

    def __init__(self, client: httpx.Client, site: str, feed: str, pages_read: Repository[PageRead]) -> None:
        self._client, self._site, self._feed, self._pages_read = client, site, feed, pages_read
        self._read: list[str] = []

    def items(self, observer: Observer) -> Iterator[Evidence | Problem]:
        self._pages_read.remove(Query(below={"at": now() - _READ_AGAIN_AFTER}))
        links = self._links()
        known = self._pages_read.get(list(links))
        new = [(key, url) for key, url in links.items() if key not in known][:MAX_PAGES]
        unmarked = 0
        for number, (key, url) in enumerate(new, 1):
            observer.status(f"{self._site}: page {number} of {len(new)}")
            time.sleep(PAUSE_SECONDS)
            try:
                found = self._reviews(url)
            except BadRecordError as error:
                yield Problem(url, str(error), rejected=False)
                continue
            unmarked += not found
            self._read.append(key)
            yield from found
        if unmarked:
            cause = (
                f"{unmarked} of its {len(new)} new pages had no ClaimReview, so nothing was taken from them"
            )
            yield Problem(self._site, cause, rejected=False)

    def remember(self) -> None:
        """Once the items are stored, so that an interrupted fetch loses no page."""
        if self._read:
            self._pages_read.put({key: PageRead(at=now()) for key in self._read})

    def _links(self) -> dict[str, str]:
        """By a key that changes when the feed says that the page has."""
        import feedparser

        home = f"*.{link_host(self._feed)}"
        content = self._get(self._feed, home)
        feed = feedparser.parse(BytesIO(content), response_headers={"content-location": self._feed})
        if not feed.get("version"):
            raise BadRecordError("its feed is not RSS or Atom; correct it under [fact_checkers]")
        entries = ((link(entry.get("link")), dict(entry).get("updated", "")) for entry in feed.entries)
        links = {digest(url, updated): url for url, updated in entries if url and is_on(url, self._site)}
        if feed.entries and not links:
            raise BadRecordError("no link in its feed leads to its site; correct it under [fact_checkers]")
        return links

    def _reviews(self, url: str) -> list[Evidence | Problem]:
        page = LexborHTMLParser(decode(self._get(url, self._site)))
        found: list[Evidence | Problem] = []
        for review in page_reviews(page, url):
            if isinstance(review, BadRecordError):
                found.append(Problem(url, str(review), rejected=False))
            elif is_on(review.url, self._site):
                found.append(review)
            else:
                found.append(
                    Problem(url, "left out a ClaimReview that is signed for another site", rejected=False)
                )
        return found

    def _get(self, url: str, site: str) -> bytes:
        def may_ask(address: str) -> bool:
            return is_on(address, site) or is_on(address, self._site)

        return content_of(self._client, url, _MAX_BYTES, tries=_TRIES, may_redirect_to=may_ask)
