"""Bluesky's Jetstream, in both wire formats."""

import logging
import time
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode, urlsplit, urlunsplit

from websockets.exceptions import InvalidStatus
from websockets.sync.client import ClientConnection, connect

from ...files import parse_date
from ...schemas import BadRecordError, DeadLetter, Post, SetupError
from ..readers.building import dig
from .filters import Filters
from .settings import SourceSettings
from .source import MAX_MESSAGE_BYTES, Arrival, Position, RefusedError, Source
from .web import ask, asked_wait, host_of

_V2_PATH = "/xrpc/network.bsky.jetstream.subscribeEvents"
# Events come out of order, and the servers behind one name do not see one at the same time.
_OVERLAP_MICROSECONDS = 30_000_000
_LAST_EVENTS = 16  # the cursor is the earliest of so many: in a replay, a few live ones can jump far ahead
_RESYNC_MICROSECONDS = 3_600_000_000  # how long after a resync an account's old posts may still be coming
_RESYNCS_REMEMBERED = 1_000
_OLD_SECONDS = 3_600  # a younger post may be the very one whose loss caused the resync
RESYNCED = "old post of a resynced account"
_KEPT_SECONDS = 36 * 3_600

log = logging.getLogger(__name__)


class Jetstream(Source):
    """Resumes by time: a sequence number means something only on the server that gave it."""

    address = "bluesky"  # one cursor serves every server

    def __init__(self, name: str, filters: Filters, settings: SourceSettings) -> None:
        url = name if ":" in name else settings.jetstream_url
        self.name = f"Bluesky at {host_of(url, 'wss', 'ws')}"
        self.filters = filters
        self._url = urlsplit(url)
        self._settings = settings
        self._dids: list[str] | None = None

    def connect(self, position: Position) -> Iterator[Arrival]:
        start = position.get("time_us", 0)
        if start and time.time() - start / 1e6 > _KEPT_SECONDS:
            log.warning(
                "%s keeps about 36 hours of posts, and the cursor is older: there is a gap.", self.name
            )
        silence = self._settings.source_silence_seconds
        try:
            with connect(
                self._address(start),
                open_timeout=silence,
                close_timeout=min(silence, 1),
                ping_interval=None,  # a server may answer pings and still send nothing
                max_size=None,
            ) as socket:
                yield Arrival()
                yield from self._arrivals(socket, start, position.get("resyncs", {}))
        except InvalidStatus as error:
            status = error.response.status_code
            raise RefusedError(status, asked_wait(status, error.response.headers)) from None

    def _arrivals(self, socket: ClientConnection, start: int, resyncs: dict[str, int]) -> Iterator[Arrival]:
        """`resyncs` has the time at which each account's posts began to be sent all over again."""
        times: deque[int] = deque(maxlen=_LAST_EVENTS)
        while True:
            try:
                message = socket.recv(timeout=self._settings.source_silence_seconds)
            except TimeoutError:
                if times:  # nothing was left to overtake
                    yield Arrival(position={"time_us": max(start, times[-1]), "resyncs": resyncs})
                raise
            frame, items = self.parsed(message[:MAX_MESSAGE_BYTES])
            if dig(frame, "$type") == "error":
                raise ConnectionError(str(frame.get("error"))[:100])
            if not (at := _microseconds(frame)):
                yield Arrival(items)
                continue
            times.append(at)
            if str(dig(frame, "payload", "$type")).endswith("#sync"):
                recent = [each for each in resyncs.items() if at - each[1] < _RESYNC_MICROSECONDS]
                resyncs = dict([*recent[-_RESYNCS_REMEMBERED:], (str(dig(frame, "payload", "did")), at)])
            new = tuple(item for item in items if not _is_sent_again(item, at, resyncs))
            position = {"time_us": max(start, min(times)), "resyncs": resyncs}
            yield Arrival(new, position, at / 1e6, (RESYNCED,) * (len(items) - len(new)))

    def _address(self, start: int) -> str:
        is_v1 = self._url.path.rstrip("/").endswith("/subscribe")
        collections, dids = ("wantedCollections", "wantedDids") if is_v1 else ("collections", "dids")
        query: list[tuple[str, object]] = [(collections, "app.bsky.feed.post")]
        query += [(dids, did) for did in self._accounts()]
        query += [("maxMessageSizeBytes", MAX_MESSAGE_BYTES)]
        query += [("cursor", start - _OVERLAP_MICROSECONDS)] if start else []
        path = self._url.path if self._url.path.strip("/") else _V2_PATH
        return urlunsplit(self._url._replace(path=path, query=urlencode(query), fragment=""))

    def _accounts(self) -> list[str]:
        """Events name only an account's DID, so handles are looked up."""
        if self._dids is None:
            ours = [h for h in self.filters.handles if h.startswith("did:") or ("." in h and "@" not in h)]
            if self.filters.accounts and not ours:
                raise SetupError("No --account is one of Bluesky's, such as name.bsky.social or did:plc:…")
            self._dids = [handle if handle.startswith("did:") else self._did_of(handle) for handle in ours]
            self.filters = replace(self.filters, accounts=self._dids)
        return self._dids

    def _did_of(self, handle: str) -> str:
        url = f"{self._settings.bluesky_api_url.rstrip('/')}/xrpc/com.atproto.identity.resolveHandle"
        try:
            did = dig(ask(url, self._settings.source_silence_seconds, params={"handle": handle}), "did")
        except RefusedError as error:
            if error.status != 400:
                raise
            did = None
        if not isinstance(did, str):
            raise SetupError(f"Bluesky has no account {handle}.")
        return did


def _is_sent_again(item: Post | DeadLetter, at: int, resyncs: dict[str, int]) -> bool:
    """Age alone is no proof, since an author's client may write any date."""
    if not (isinstance(item, Post) and item.event == "create" and item.posted_at):
        return False
    since = resyncs.get(item.author_id or "")
    if since is None or at - since > _RESYNC_MICROSECONDS:
        return False
    return item.posted_at.timestamp() < since / 1e6 - _OLD_SECONDS


def _microseconds(frame: Any) -> int:
    """The time that a cursor is compared with, or 0."""
    with suppress(BadRecordError):
        if type(time_us := dig(frame, "time_us")) is int:
            return time_us
        if moment := parse_date(dig(frame, "payload", "witnessedAt") or dig(frame, "payload", "time")):
            return round(moment.timestamp() * 1e6)
    return 0
