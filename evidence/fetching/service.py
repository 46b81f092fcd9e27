"""Asks a web service for JSON, within a time and a size, and keeps its secrets out of errors and logs."""

import json
import logging
import time
from typing import Any

import httpx

from ...schemas import BadRecordError, SetupError, UnavailableError
from ..settings import EvidenceSettings


class _WithoutSecrets(logging.Filter):
    """httpx logs each address that it asks, and Google takes its key there."""

    def filter(self, record: logging.LogRecord) -> bool:
        if isinstance(record.args, tuple):
            record.args = tuple(
                arg.copy_with(query=None, userinfo=b"") if isinstance(arg, httpx.URL) else arg
                for arg in record.args
            )
        return True


logging.getLogger("httpx").addFilter(_WithoutSecrets())


class Service:
    def __init__(
        self, name: str, url: str, setting: str, settings: EvidenceSettings, advice: str = ""
    ) -> None:
        try:
            self._url = httpx.URL(url)
        except httpx.InvalidURL:
            self._url = httpx.URL()
        if self._url.scheme not in ("http", "https") or not self._url.host:
            raise SetupError(f"{setting} must be an address that starts with http:// or https://.")
        self.name = f"{name} at {self._url.netloc.decode()}"
        self._advice = f"Check {setting}{advice}."
        self._timeout, self._most_bytes = settings.lookup_timeout, settings.lookup_max_reply_bytes
        self._tls = httpx.create_ssl_context()

    def ask(
        self, params: dict[str, str] | None = None, headers: dict[str, str] | None = None, body: Any = None
    ) -> dict[str, Any]:
        deadline = time.monotonic() + self._timeout
        content = bytearray()
        try:
            with httpx.stream(
                "GET" if body is None else "POST",
                self._url.copy_merge_params(params or {}),
                headers={"Accept": "application/json", **(headers or {})},
                json=body,
                timeout=self._timeout,
                verify=self._tls,
            ) as response:
                self._check(response.status_code)
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > self._most_bytes:
                        raise BadRecordError(
                            f"{self.name} sent more than lookup_max_reply_bytes, {self._most_bytes:,}"
                        )
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
        except httpx.TimeoutException:
            raise UnavailableError(f"{self.name} did not answer in {self._timeout:g} s.") from None
        except httpx.HTTPError as error:
            raise UnavailableError(f"{self.name} could not be reached: {type(error).__name__}.") from None
        try:
            reply = json.loads(content)
        except (ValueError, RecursionError):
            reply = None
        if not isinstance(reply, dict):
            raise UnavailableError(f"{self.name} did not answer with a JSON object. {self._advice}")
        return reply

    def _check(self, status: int) -> None:
        if status in (408, 429) or status >= 500:
            raise UnavailableError(f"{self.name} is busy or down: HTTP {status}.")
        if status >= 300:
            raise SetupError(f"{self.name} refused the request: HTTP {status}. {self._advice}")


def objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def text_of(item: Any, field: str) -> str:
    value = item.get(field) if isinstance(item, dict) else None
    return value.encode("utf-8", "replace").decode().strip() if isinstance(value, str) else ""
