"""X's filtered stream. X bills for each post and each account that it sends, so a run has a budget."""

import logging
import time
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from ...schemas import SetupError
from ...schemas.base import now
from ..readers.building import dig, objects
from .filters import Filters
from .settings import SourceSettings
from .source import Arrival, Position, Source
from .web import ask, bearer, host_of, lines_of, opened

_TAG = "claimstream"  # of our rules; others' are left alone
_TERMS_CHARS = 440  # a rule may have 1,024: keywords, accounts and languages
_USER_PRICE = 2  # in posts; every other kind that a stream includes costs as much as a post
_FIELDS = {
    "tweet.fields": "created_at,lang,author_id,note_tweet,referenced_tweets,entities",
    "expansions": "author_id,referenced_tweets.id",
}

log = logging.getLogger(__name__)


class _Bill:
    """What X charges, in posts read. It charges for a resource once in a UTC day."""

    def __init__(self) -> None:
        self.post_reads = 0
        self._day = now().date()
        self._paid: set[tuple[str, str]] = set()

    def add(self, message: Any, at_least: int) -> None:
        """`at_least` is charged for a message in which no resource can be made out."""
        if now().date() != self._day:
            self._day, self._paid = now().date(), set()
        includes, data = dig(message, "includes"), dig(message, "data")
        sent = [("posts", post) for post in objects(data if isinstance(data, list) else [data])]
        for kind, resources in includes.items() if isinstance(includes, dict) else ():
            sent += [("posts" if kind == "tweets" else kind, each) for each in objects(resources)]
        new = {(kind, str(each.get("id") or each.get("media_key"))) for kind, each in sent} - self._paid
        self._paid |= new
        self.post_reads += sum(_USER_PRICE if kind == "users" else 1 for kind, _ in new) if sent else at_least


class FilteredStream(Source):
    name = "X"
    address = "x"
    advice = "Check x_token, and that its account has credit for the filtered stream."

    def __init__(self, _name: str, filters: Filters, settings: SourceSettings) -> None:
        if settings.x_token is None:
            raise SetupError("X needs an app's bearer token in the setting x_token, or CLAIMSTREAM_X_TOKEN.")
        host_of(settings.x_api_url, "https", "http")
        self.filters = filters
        self._settings = settings
        self._url = f"{settings.x_api_url.rstrip('/')}/2/tweets/search/stream"
        self._headers = bearer(settings.x_token, self._url)
        self._has_rules = False
        self._bill = _Bill()

    def connect(self, position: Position) -> Iterator[Arrival]:
        if not self._has_rules:
            self._set_rules()
            self._has_rules = True
        query = _FIELDS | ({"backfill_minutes": "5"} if self._settings.x_backfill and position else {})
        silence = self._settings.source_silence_seconds
        with opened(self._url, silence, params=query, headers=self._headers) as response:
            for line in lines_of(response):
                if not line.strip():
                    yield Arrival()
                    continue
                message, items = self.parsed(line)
                if not items and (notice := _notice(message)):
                    raise ConnectionError(notice)
                self._bill.add(message, at_least=len(items))
                yield Arrival(items, {"has_run": True}, time.time())
                if self._bill.post_reads >= self._settings.x_max_posts:
                    log.warning(
                        "X: stopped at the budget that x_max_posts sets, having been billed about as much as "
                        "for %d posts.",
                        self._bill.post_reads,
                    )
                    self.is_finished = True
                    return

    def _set_rules(self) -> None:
        held = objects(dig(self._rules("GET"), "data"))
        wanted = rules_for(self.filters)
        if not wanted:
            if not held:
                raise SetupError("X sends only what a rule matches: give a --keyword or an --account.")
            return
        stale = [
            rule.get("id") for rule in held if rule.get("tag") == _TAG and rule.get("value") not in wanted
        ]
        if stale:
            self._rules("POST", json={"delete": {"ids": stale}})
        if new := [value for value in wanted if value not in {rule.get("value") for rule in held}]:
            reply = self._rules("POST", json={"add": [{"value": value, "tag": _TAG} for value in new]})
            if notice := _notice({"errors": dig(reply, "errors")}):
                raise SetupError(f"X refused a rule: {notice}")

    def _rules(self, method: str, **request: Any) -> Any:
        silence = self._settings.source_silence_seconds
        return ask(f"{self._url}/rules", silence, method, headers=self._headers, **request)


def rules_for(filters: Filters) -> list[str]:
    keywords = [f'"{_unquoted(keyword)}"' for keyword in filters.phrases]  # X matches whole words only
    accounts = [f"from:{h}" for h in filters.handles if h.isascii() and h.replace("_", "a").isalnum()]
    if filters.accounts and not accounts:
        raise SetupError("No --account is a handle or an id of X.")
    if not (keywords or accounts):
        return []
    languages = [f"lang:{code}" for code in filters.codes]
    return [
        " ".join(parts).strip()
        for parts in product(*filter(None, map(_any, (keywords, accounts, languages))))
    ]


def _unquoted(keyword: str) -> str:
    """So that nothing in it is an operator."""
    return " ".join(keyword.replace('"', " ").replace("\\", " ").split())


def _any(terms: Sequence[str]) -> list[str]:
    groups: list[list[str]] = []
    for term in terms:
        if not groups or len(" OR ".join([*groups[-1], term])) > _TERMS_CHARS:
            groups.append([])
        groups[-1].append(term)
    return [f"({' OR '.join(group)})" if len(group) > 1 else group[0] for group in groups]


def _notice(message: Any) -> str | None:
    titles = [dig(each, "title") for each in (message, *objects(dig(message, "errors")))]
    return next((str(title)[:200] for title in titles if title), None)
