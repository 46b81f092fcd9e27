"""A Mastodon server's public or hashtag stream, with gaps filled from its timeline."""

import json
import logging
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from typing import Any
from urllib.parse import quote

import httpx

from ...schemas import BadRecordError, Post, SetupError
from ..readers.building import dig, objects
from .filters import Filters
from .settings import SourceSettings
from .source import MAX_MESSAGE_BYTES, Arrival, Position, RefusedError, Source
from .web import ask, bearer, host_of, lines_of, opened

_PAGE = 40
_ORIGINS = {"local": "its own users", "remote": "other servers"}

log = logging.getLogger(__name__)


class Mastodon(Source):
    advice = "Check its address, and set mastodon_token to a user's token with the scope read:statuses."

    def __init__(self, name: str, filters: Filters, settings: SourceSettings) -> None:
        """After `mastodon:` comes the server's name or URL, which may end in a #hashtag."""
        if not (address := name.partition(":")[2]):
            raise SetupError("Name the server, as in mastodon:SERVER or mastodon:SERVER#tag.")
        url, _, self._tag = address.partition("#")
        self._url = (url if "://" in url else f"https://{url}").rstrip("/")
        self.server = host_of(self._url, "https", "http")
        self.name = f"Mastodon at {self.server}"
        self.address = f"mastodon:{self.server}#{self._tag}"
        # The server leaves its own name off its own accounts.
        local = [handle.removesuffix(f"@{self.server}") for handle in filters.handles]
        self.filters = replace(filters, accounts=local)
        self._token = settings.mastodon_token
        self._headers = bearer(self._token, self._url)
        self._silence = settings.source_silence_seconds
        self._latest = ""
        self._turned_off: list[str] = []

    def check_beside(self, other: Source) -> None:
        if self._token and isinstance(other, Mastodon) and other.server != self.server:
            raise SetupError(f"mastodon_token is of one server: watch {self.server} in a run of its own.")

    def connect(self, position: Position) -> Iterator[Arrival]:
        self._latest = position.get("id", "")
        configuration = self._configuration()
        self._check_access(configuration)
        url = f"{self._streaming_url(configuration)}/api/v1/streaming/{'hashtag' if self._tag else 'public'}"
        query = {"tag": self._tag} if self._tag else {}
        # The stream is opened first, so that nothing falls between it and the timeline.
        with opened(url, self._silence, params=query, headers=bearer(self._token, url)) as response:
            yield from self._missed()
            for name, data in _events(response):
                yield self._arrival(name, data) if data else Arrival()

    def _configuration(self) -> Any:
        try:
            return dig(self._ask("/api/v2/instance"), "configuration")
        except RefusedError as error:
            if error.status != 404:
                raise
            return None

    def _check_access(self, configuration: Any) -> None:
        """A feed that is turned off still accepts the connection and sends heartbeats, but no posts."""
        access = dig(configuration, "timelines_access", "hashtag_feeds" if self._tag else "live_feeds")
        turned_off = [origin for origin in _ORIGINS if dig(access, origin) == "disabled"]
        feed = "hashtag feeds" if self._tag else "public feed"
        if len(turned_off) == len(_ORIGINS):
            if not self._shows_timeline():  # it does to a user whose role may view the feeds
                instead = "" if self._tag else f"a hashtag, as in mastodon:{self.server}#news, or "
                raise SetupError(
                    f"{self.name} has turned its {feed} off, and would send no posts. Follow {instead}"
                    "another server, or ask its admins for the permission to view live feeds."
                )
        elif turned_off and turned_off != self._turned_off:
            log.warning(
                "%s leaves the posts of %s out of its %s, unless your user may view live feeds.",
                self.name,
                _ORIGINS[turned_off[0]],
                feed,
            )
        self._turned_off = turned_off

    def _shows_timeline(self) -> bool:
        try:
            return bool(objects(self._timeline(limit=1)))
        except RefusedError as error:
            if _will_pass(error):
                raise
            return False

    def _timeline(self, **query: Any) -> Any:
        name = f"tag/{quote(self._tag, safe='')}" if self._tag else "public"
        return self._ask(f"/api/v1/timelines/{name}", **query)

    def _ask(self, path: str, **query: Any) -> Any:
        return ask(self._url + path, self._silence, params=query, headers=self._headers)

    def _streaming_url(self, configuration: Any) -> str:
        """It may be on another host, and a redirect there would lose the token."""
        named = dig(configuration, "urls", "streaming")
        return re.sub("^ws", "http", named).rstrip("/") if isinstance(named, str) and named else self._url

    def _missed(self) -> Iterator[Arrival]:
        before = ""
        while self._latest != before:
            before = self._latest
            try:
                page = self._timeline(min_id=before, limit=_PAGE)
            except (RefusedError, BadRecordError) as error:
                if _will_pass(error):
                    raise
                log.warning("%s does not show its timeline (%s), so there may be a gap.", self.name, error)
                return
            for status in reversed(objects(page)):
                yield self._arrival("update", json.dumps(status))

    def _arrival(self, name: str, data: str) -> Arrival:
        _, items = self.parsed(json.dumps({"event": name, "payload": data}), self.server)
        ids = [item.id for item in items if isinstance(item, Post) and name == "update"]
        self._latest = max([self._latest, *ids], key=lambda id_: (len(id_), id_))
        return Arrival(items, {"id": self._latest}, time.time())


def _will_pass(error: Exception) -> bool:
    return isinstance(error, RefusedError) and (error.status == 429 or error.status >= 500)


def _events(response: httpx.Response) -> Iterator[tuple[str, str]]:
    """Server-sent events as their name and data. A comment, which is the heartbeat, has no data."""
    name, data = "", ""
    for line in lines_of(response):
        field, _, value = line.decode("utf-8", "replace").partition(":")
        if not line:
            yield name, data.strip()
            name, data = "", ""
        elif not field:
            yield "", ""
        elif field == "event":
            name = value.strip()
        elif field == "data":
            data = f"{data}\n{value}"[:MAX_MESSAGE_BYTES]
