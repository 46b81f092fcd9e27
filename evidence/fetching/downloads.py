"""Requests that are tried again, and a download that goes on from where it broke off."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, cast
from urllib.parse import urlsplit

import httpx
from tenacity import RetryCallState, Retrying, retry_if_exception, stop_after_attempt

from ...schemas import BadRecordError, SetupError, UnavailableError
from ...schemas.base import now
from ..importers.fields import link
from ..sites import link_host

WAITS = (0.5, 1.0, 2.0, 4.0, 8.0)  # seconds before each further try
LONGEST_WAIT = 120.0
_MAX_REDIRECTS = 10
_PASSING = {408, 425, 429, 500, 502, 503, 504}

Progress = Callable[[int, int | None], None]  # bytes so far, and of how many
_log = logging.getLogger(__name__)


class _TryAgainError(Exception):
    def __init__(self, cause: str, wait: float = 0.0) -> None:
        super().__init__(cause)
        self.wait = wait


class RefusedError(BadRecordError):
    def __init__(self, cause: str, status: int) -> None:
        super().__init__(cause)
        self.status = status


def user_agent(contact: str | None) -> str:
    """In the form that Wikimedia asks for."""
    who = f" ({contact})" if contact else ""
    return f"claimstream/{version('claimstream')}{who} httpx/{version('httpx')}"


def new_client(contact: str | None = None) -> httpx.Client:
    headers = {"User-Agent": user_agent(contact)}
    return httpx.Client(headers=headers, timeout=httpx.Timeout(60, connect=10))


def content_of(
    client: httpx.Client,
    url: str,
    max_bytes: int,
    *,
    tries: int | None = None,
    may_redirect_to: Callable[[str], bool] = bool,
) -> bytes:
    """Raises as `saved` does."""
    file = BytesIO()
    _download(client, url, _Transfer(file, max_bytes, None, may_redirect_to), tries)
    return file.getvalue()


@contextmanager
def saved(
    client: httpx.Client, url: str, name: str, max_bytes: int, say: Callable[[str], None]
) -> Iterator[Path]:
    """A temporary file. Raises UnavailableError when the tries are used up, and BadRecordError if refused."""

    def on_progress(done: int, total: int | None) -> None:
        say(f"{name}: {done / 1e6:,.0f} MB" + (f" of {total / 1e6:,.0f}" if total else ""))

    with TemporaryDirectory(prefix="claimstream-") as folder:
        path = Path(folder, name)
        try:
            with path.open("w+b") as file:
                _download(client, url, _Transfer(file, max_bytes, on_progress, bool))
        except OSError as error:
            raise UnavailableError(f"Cannot write {path}: {error.strerror}") from None
        yield path


def _download(client: httpx.Client, url: str, transfer: "_Transfer", tries: int | None = None) -> None:
    if not link(url):
        raise SetupError("The address to fetch evidence from must start with http:// or https://.")
    host = urlsplit(url).hostname  # the rest may hold a secret
    retrying = Retrying(
        retry=retry_if_exception(lambda e: isinstance(e, _TryAgainError) and e.wait <= LONGEST_WAIT),
        stop=stop_after_attempt(tries or len(WAITS) + 1),
        wait=lambda state: max((*WAITS, 0)[state.attempt_number - 1], _failure(state).wait),
        before_sleep=lambda state: _log.warning(
            "%s: %s; trying again in %.0f s", host, _failure(state), max(state.upcoming_sleep, 1)
        ),
        reraise=True,
    )
    try:
        retrying(transfer.request, client, url)
    except _TryAgainError as error:
        raise UnavailableError(f"{host}: {error}. Try again later.") from None
    except httpx.InvalidURL as error:
        raise BadRecordError(f"{host}: {error}") from None


def _failure(state: RetryCallState) -> _TryAgainError:
    return cast(_TryAgainError, state.outcome and state.outcome.exception())


class _Transfer:
    def __init__(
        self,
        file: IO[bytes],
        max_bytes: int,
        on_progress: Progress | None,
        may_redirect_to: Callable[[str], bool],
    ) -> None:
        self._may_redirect_to = may_redirect_to
        self._file, self._max_bytes, self._on_progress = file, max_bytes, on_progress
        self._tag: str | None = None  # of the part that the file holds, if the rest can be asked for

    def request(self, client: httpx.Client, url: str) -> None:
        try:
            for _ in range(_MAX_REDIRECTS):
                with client.stream("GET", url, headers=self._resuming()) as response:
                    if not response.next_request:
                        self._take(response)
                        return
                    url = str(response.next_request.url)
                if not (link(url) and self._may_redirect_to(url)):
                    raise BadRecordError(
                        f"it redirects to another site, {link_host(url)}, which is not asked"
                    )
            raise BadRecordError(f"it redirects more than {_MAX_REDIRECTS} times")
        except (httpx.TransportError, httpx.DecodingError) as error:
            raise _TryAgainError(str(error) or type(error).__name__) from None

    def _resuming(self) -> dict[str, str]:
        if not self._tag or not self._file.tell():
            return {}
        return {"Range": f"bytes={self._file.tell()}-", "If-Range": self._tag, "Accept-Encoding": "identity"}

    def _take(self, response: httpx.Response) -> None:
        status, headers = response.status_code, response.headers
        cause = f"the server answered {status} {response.reason_phrase}"
        if status in _PASSING:
            raise _TryAgainError(cause, retry_seconds(headers.get("Retry-After", "")))
        is_rest = headers.get("Content-Range", "").startswith(f"bytes {self._file.tell()}-")
        if status in (206, 416) and not is_rest:
            self._tag = None
            raise _TryAgainError(cause)
        if status not in (200, 206):
            raise RefusedError(cause, status)
        if status == 200:
            self._file.seek(0)
            self._file.truncate()
        is_plain = headers.get("Content-Encoding", "identity") == "identity"
        self._tag = headers.get("ETag") if is_plain else None
        start, length = self._file.tell(), headers.get("Content-Length", "")
        total = start + int(length) if length.isdecimal() else None
        for chunk in response.iter_bytes():
            self._file.write(chunk)
            if max(self._file.tell(), total or 0) > self._max_bytes:
                raise BadRecordError(f"the reply is longer than the limit of {self._max_bytes:,} bytes")
            if self._on_progress:
                self._on_progress(start + response.num_bytes_downloaded, total)
        self._file.flush()


def retry_seconds(retry_after: str) -> float:
    if re.fullmatch(r"\d{1,9}(?:\.\d+)?", retry_after):
        return float(retry_after)
    with suppress(ValueError, TypeError):
        return (parsedate_to_datetime(retry_after) - now()).total_seconds()
    return 0.0
