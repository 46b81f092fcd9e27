"""Requests to a source, with limits on what it may send back."""

import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any
from urllib.parse import urlsplit

import httpx
from pydantic import SecretStr

from ...evidence.fetching.downloads import new_client, retry_seconds
from ...files import parse_date, parse_json
from ...schemas import BadRecordError, SetupError
from .source import MAX_MESSAGE_BYTES, RefusedError

_MAX_BODY_BYTES = 20_000_000


def host_of(url: str, *schemes: str) -> str:
    """With its port, and without a login. Raises SetupError for what is no address of these schemes."""
    try:
        parts = urlsplit(url)
        if parts.scheme in schemes and parts.hostname and parts.port != 0 and url.isprintable():
            return parts.netloc.rpartition("@")[2].lower()
    except ValueError:
        pass
    # The address is not quoted: it may be secret.
    raise SetupError(f"A source's address must look like {schemes[0]}://HOST.")


def bearer(token: SecretStr | None, url: str) -> dict[str, str]:
    if token is None:
        return {}
    parts, secret = urlsplit(url), token.get_secret_value().strip()
    if parts.scheme != "https" and parts.hostname not in ("localhost", "127.0.0.1", "::1"):
        raise SetupError(
            f"A token is sent only over https, and {parts.hostname} is asked over {parts.scheme}."
        )
    if not (secret.isascii() and secret.isprintable()):
        raise SetupError("The token has a character that no token has.")
    return {"Authorization": f"Bearer {secret}"}


@contextmanager
def opened(
    url: str, silence: float, method: str = "GET", *, redirects: int = 0, **request: Any
) -> Iterator[httpx.Response]:
    with new_client() as client:
        asking = client.build_request(method, url, timeout=silence, **request)
        # Not httpx's own following, which reads each redirect's body however long it is.
        for left in range(redirects, -1, -1):
            with closing(client.send(asking, stream=True)) as response:
                if response.status_code >= 400:
                    raise RefusedError(
                        response.status_code, asked_wait(response.status_code, response.headers)
                    )
                if not (left and response.next_request):
                    yield response
                    return
                asking = response.next_request


def asked_wait(status: int, headers: Any) -> float:
    """The standard header, or else for a rate limit X's or Mastodon's time of reset."""
    if wait := retry_seconds(headers.get("Retry-After", "")):
        return wait
    try:
        reset = parse_date(headers.get("x-rate-limit-reset") or headers.get("X-RateLimit-Reset"))
    except BadRecordError:
        return 0.0
    return reset.timestamp() - time.time() if reset and status == 429 else 0.0


def body_of(response: httpx.Response) -> bytes:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > _MAX_BODY_BYTES:
            raise BadRecordError(f"its reply is longer than the limit of {_MAX_BODY_BYTES:,} bytes")
    return bytes(body)


def ask(url: str, silence: float, method: str = "GET", **request: Any) -> Any:
    with opened(url, silence, method, **request) as response:
        return parse_json(body_of(response))


def lines_of(response: httpx.Response) -> Iterator[bytes]:
    """Whole lines only, and each cut to the limit. Only a newline ends one, as posts hold other breaks."""
    start = b""
    for chunk in response.iter_bytes():
        *ends, rest = chunk.split(b"\n")
        for end in ends:
            yield (start + end)[:MAX_MESSAGE_BYTES].rstrip(b"\r")
            start = b""
        start = (start + rest)[:MAX_MESSAGE_BYTES]
