"""A Mastodon server's public or hashtag stream, with gaps filled from its timeline."""

import json
import logging
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import quote

import httpx

from ...schemas import BadRecordError, Post, SetupError
from ..readers.building import dig, objects
from .filters import Filters
from .settings import SourceSettings
from .source import MAX_MESSAGE_BYTES, Arrival, Position, RefusedError, Source
from .web import ask, bearer, host_of, lines_of, opened

_PAGE = 40

log = logging.getLogger(__name__)


class Mastodon(Source):
    advice = "Check its address, and set mastodon_token to a user's token with the scope read:statuses."

    def __init__(self, name: str, filters: Filters, settings: SourceSettings) -> None:
        """After `mastodon:` comes the server's name or URL, which may end in a #hashtag."""
        if not (address := name.partition(":")[2]):
            raise SetupError("Name the server, as in mastodon:mastodon.social")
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

    def check_beside(self, other: Source) -> None:
        if self._token and isinstance(other, Mastodon) and other.server != self.server:
            raise SetupError(f"mastodon_token is of one server: watch {self.server} in a run of its own.")

    def connect(self, position: Position) -> Iterator[Arrival]:
        self._latest = position.get("id", "")
        url = f"{self._streaming_url()}/api/v1/streaming/{'hashtag' if self._tag else 'public'}"
        query = {"tag": self._tag} if self._tag else {}
        # The stream is opened first, so that nothing falls between it and the timeline.
        with opened(url, self._silence, params=query, headers=bearer(self._token, url)) as response:
            yield from self._missed()
            for name, data in _events(response):
                yield self._arrival(name, data) if data else Arrival()

    def _streaming_url(self) -> str:
        """It may be on another host, and a redirect there would lose the token."""
        try:
            instance = ask(f"{self._url}/api/v2/instance", self._silence, headers=self._headers)
        except RefusedError as error:
            if error.status != 404:
                raise
            return self._url
        named = dig(instance, "configuration", "urls", "streaming")
        return re.sub("^ws", "http", named).rstrip("/") if isinstance(named, str) and named else self._url

    def _missed(self) -> Iterator[Arrival]:
        timeline = f"tag/{quote(self._tag, safe='')}" if self._tag else "public"
        url = f"{self._url}/api/v1/timelines/{timeline}"
        before = ""
        while self._latest != before:
            before = self._latest
            try:
                page = ask(
                    url, self._silence, params={"min_id": before, "limit": _PAGE}, headers=self._headers
                )
            except (RefusedError, BadRecordError) as error:
                if isinstance(error, RefusedError) and (error.status == 429 or error.status >= 500):
                    raise
                log.warning("%s does not show its timeline (%s), so there may be a gap.", self.name, error)
                return
            for status in reversed(objects(page)):
                yield self._arrival("update", json.dumps(status))

    def _arrival(self, name: str, data: str) -> Arrival:
        _, items = self.parsed(json.dumps({"event": name, "payload": data}), self.server)
        ids = [item.id for item in items if isinstance(item, Post) and name == "update"]
        self._latest = max([self._latest, *ids], key=lambda id_: (len(id_), id_))
        return Arrival(items, {"id": self._latest})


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
