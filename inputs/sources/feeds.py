"""RSS and Atom: a feed that is polled, or a saved one."""

import calendar
import io
import time
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any
from urllib.parse import urlsplit

import feedparser

from ...files import html_to_text
from ...schemas import BadRecordError, DeadLetter, Post
from ...schemas.base import digest
from ...schemas.posts import MAX_FIELD_CHARS, MAX_POST_CHARS
from ..readers.building import make_post
from .filters import Filters
from .settings import SourceSettings
from .source import Arrival, Position, Source
from .web import body_of, host_of, opened

_REMEMBERED_ENTRIES = 2_000
_REDIRECTS = 5


class Feed(Source):
    def __init__(self, url: str, filters: Filters, settings: SourceSettings) -> None:
        self.name = f"The feed at {host_of(url, 'https', 'http')}"
        self.address = url
        self.filters = filters
        self._settings = settings

    def pause(self) -> float:
        return self._settings.feed_poll_seconds

    def connect(self, position: Position) -> Iterator[Arrival]:
        silence = self._settings.source_silence_seconds
        with opened(
            self.address, silence, redirects=_REDIRECTS, headers=position.get("unless", {})
        ) as response:
            if response.status_code == 304:
                yield Arrival()
                return
            body, headers = body_of(response), response.headers
        seen: dict[str, str] = dict(position.get("seen", {}))
        items: list[Post | DeadLetter] = []
        for item in entries(body, self.name, headers.get("Content-Type")):
            key, content = (item.key, digest(item.text)) if isinstance(item, Post) else (item.id, "")
            before = seen.pop(key, None)
            seen[key] = content
            if before is None:
                items.append(item)
            elif before != content:
                items.append(item.model_copy(update={"event": "edit", "version": time.time_ns() // 10**6}))
        unless = {"If-None-Match": headers.get("ETag"), "If-Modified-Since": headers.get("Last-Modified")}
        remembered = dict(list(seen.items())[-max(_REMEMBERED_ENTRIES, len(items)) :])
        yield Arrival(
            tuple(items),
            {"seen": remembered, "unless": {k: v for k, v in unless.items() if v and v.isascii()}},
            time.time() if items else None,
        )


def entries(body: bytes, name: str, content_type: str | None = None) -> Iterator[Post | DeadLetter]:
    """Oldest first. Raises BadRecordError if this is no feed."""
    # As a stream: given bytes or a string, feedparser might open them as a path or an address.
    headers = {"content-type": content_type} if content_type else None
    parsed = feedparser.parse(io.BytesIO(body), response_headers=headers, resolve_relative_uris=False)
    if not parsed.get("version"):
        raise BadRecordError("it is not an RSS or Atom feed")
    for number, entry in reversed(list(enumerate(parsed.entries, 1))):
        try:
            yield _post(entry, parsed.feed)
        except (BadRecordError, ValueError, OverflowError) as error:
            original = f"{entry.get('title', '')}\n{entry.get('summary', '')}".encode("utf-8", "replace")
            yield DeadLetter.of(original, stage="read", where=f"{name}, entry {number}", cause=str(error))


def _post(entry: Any, feed: Any) -> Post:
    title = _text(entry.get("title_detail"))
    body = _text(entry.get("summary_detail") or next(iter(entry.get("content", [])), None))
    text = body if body.startswith(title.rstrip(".… ")) else f"{title}\n\n{body}"
    link = entry.get("feedburner_origlink") or entry.get("link") or ""
    entry_id = entry.get("id") or link or digest(text)
    when = entry.get("published_parsed") or dict(entry).get("updated_parsed")
    return make_post(
        source="feed",
        id=entry_id,
        key=f"feed:{digest(feed.get('link') or feed.get('title', ''), entry_id)}",  # an id may be just "1"
        text=text[:MAX_POST_CHARS],
        author=(entry.get("author") or feed.get("title", ""))[:MAX_FIELD_CHARS] or None,
        url=link if urlsplit(link).scheme in ("http", "https") else None,
        posted_at=datetime.fromtimestamp(calendar.timegm(when), UTC) if when else None,
        lang=feed.get("language"),
    )


def _text(detail: Any) -> str:
    if not detail:
        return ""
    return str(html_to_text(detail.value) if "html" in detail.get("type", "") else detail.value).strip()
