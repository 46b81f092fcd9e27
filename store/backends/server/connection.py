"""Requests to a search server, with its failures sorted into outages and faults of set-up."""

import base64
import logging
import ssl
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from tenacity import Retrying, retry_base, retry_if_exception, stop_after_attempt, wait_chain, wait_fixed

from ....schemas import SetupError, UnavailableError
from ..inventory import Inventory
from .dialects import Dialect, Json

RETRY_SECONDS = (0.1, 0.4, 1.5)  # rides out a hiccup; in a real outage the caller does the waiting
TIMEOUT_SECONDS = 60
_PASSING_FAULTS = {"cluster_block_exception", "index_closed_exception", "index_not_found_exception"}
_TLS_FAULTS = (
    "CERTIFICATE_VERIFY_FAILED",
    "CertificateError",
    "doesn't match",
    "WRONG_VERSION",
    "RECORD_LAYER",
)


class _TimedOutError(UnavailableError):
    """Has had its wait already, so it is not tried again."""


class Connection:
    """Contacts the server only when first used, and may be shared between threads."""

    def __init__(
        self,
        url: str,
        *,
        prefix: str = "claimstream",
        api_key: str | None = None,
        username: str | None = None,
        password: str | None = None,
        ca_file: Path | None = None,
        retry_seconds: Sequence[float] = RETRY_SECONDS,
    ) -> None:
        from elasticsearch import Elasticsearch

        # It would log a traceback for each attempt in an outage and, when debugging, every request's body.
        logging.getLogger("elastic_transport").setLevel(logging.ERROR)
        self.prefix = prefix
        self.inventory: Inventory | None = None
        self._retry_seconds = retry_seconds
        self.address, path, url_username, url_password = _split_url(url)
        username, password = username or url_username, password or url_password
        self._headers = {"accept": "application/json"}
        self._secrets = [secret for secret in (api_key, password, url_password) if secret]
        if authorization := _authorization(api_key, username, password):
            self._headers["authorization"] = authorization
            self._secrets.insert(0, authorization.split()[-1])
        tls = {"ca_certs": _checked_ca_file(ca_file, self.address)} if ca_file else {}
        self._client = Elasticsearch(
            self.address + path, request_timeout=TIMEOUT_SECONDS, max_retries=0, **tls
        )

    @cached_property
    def dialect(self) -> Dialect:
        status, headers, reply = self._exchange("GET", "/", None, is_elasticsearch=False)
        about = reply.get("version")
        about = about if isinstance(about, dict) else {}
        version = str(about.get("number", ""))
        # An API key for our indices alone may not ask for the version, but the refusal names the product.
        if headers.get("x-elastic-product") == "Elasticsearch" and status != 401:
            if version.startswith("7."):
                raise SetupError(f"{self.address} is Elasticsearch {version}; claimstream needs 8 or later.")
            return Dialect("Elasticsearch", version)
        if about.get("distribution") == "opensearch":
            return Dialect("OpenSearch", version)
        if status in (401, 403):
            raise self.failure(status, reply)
        raise SetupError(f"{self.address} is not Elasticsearch or OpenSearch. Check the search_url setting.")

    def request(self, method: str, path: str, body: Json | bytes | None = None, *, allow: str = "") -> Json:
        """Bytes are sent as lines of JSON. A reply with the error type `allow` is returned, not raised."""
        status, _, reply = self._exchange(method, path, body, is_elasticsearch=self.dialect.is_elasticsearch)
        if status >= 300 and not (allow and error_type(reply) == allow):
            raise self.failure(status, reply)
        return reply

    def failure(self, status: int, reply: Json) -> Exception:
        """The error to raise for this reply, or for this item of one."""
        cause = self.describe(status, reply)
        if is_passing(status) or error_type(reply) in _PASSING_FAULTS:
            return UnavailableError(f"The search server at {self.address} cannot answer now: {cause}")
        if status == 401:
            return SetupError(
                f"The search server at {self.address} did not accept the credentials (401). "
                "Check search_api_key, or search_username and search_password."
            )
        advice = f" The account needs read, write and manage on {self.prefix}-*." if status == 403 else ""
        return SetupError(f"The search server at {self.address} refused a request: {cause}.{advice}")

    def describe(self, status: int, reply: Json) -> str:
        error = reply.get("error")
        detail = f"{error.get('type')}: {error.get('reason')}" if isinstance(error, dict) else error or ""
        return self._redact(f"{status} {detail}")[:400].strip()

    def retrying(self, condition: retry_base) -> Retrying:
        """Calls again after each of a few growing pauses. The last result or error stands."""
        return Retrying(
            retry=condition,
            stop=stop_after_attempt(len(self._retry_seconds) + 1),
            wait=wait_chain(*map(wait_fixed, self._retry_seconds or [0])),
            retry_error_callback=lambda state: state.outcome and state.outcome.result(),
        )

    def close(self) -> None:
        self._client.close()

    def _exchange(
        self, method: str, path: str, body: Json | bytes | None, *, is_elasticsearch: bool
    ) -> tuple[int, Any, Json]:
        hiccup = retry_if_exception(
            lambda e: isinstance(e, UnavailableError) and not isinstance(e, _TimedOutError)
        )
        return self.retrying(hiccup)(self._exchange_once, method, path, body, is_elasticsearch)

    def _exchange_once(
        self, method: str, path: str, body: Json | bytes | None, is_elasticsearch: bool
    ) -> tuple[int, Any, Json]:
        from elastic_transport import ConnectionTimeout, TransportError

        try:
            meta, reply = self._send(method, path, body, is_elasticsearch)
        except TransportError as error:
            cause = self._redact(_root_cause(error))
            if any(fault in cause for fault in _TLS_FAULTS):
                raise SetupError(
                    f"TLS to {self.address} failed: {cause}. Check search_url and search_ca_file."
                ) from None
            outage = _TimedOutError if isinstance(error, ConnectionTimeout) else UnavailableError
            raise outage(f"Cannot reach the search server at {self.address}: {cause}") from None
        is_json = isinstance(reply, dict)
        reply = reply if is_json else {}
        if is_passing(meta.status):
            raise self.failure(meta.status, reply)
        if not is_json and meta.status < 300 and path != "/":  # a gateway's page, say
            raise UnavailableError(f"The search server at {self.address} did not answer in JSON.")
        return meta.status, meta.headers, reply

    def _send(
        self, method: str, path: str, body: Json | bytes | None, is_elasticsearch: bool
    ) -> tuple[Any, Any]:
        from elasticsearch import ApiError

        headers = dict(self._headers)
        if body is not None:
            headers["content-type"] = (
                "application/x-ndjson" if isinstance(body, bytes) else "application/json"
            )
        if not is_elasticsearch:  # the official client refuses other servers, but its transport does not
            meta, reply = self._client.transport.perform_request(
                method, path, headers=headers, body=body, max_retries=0, request_timeout=TIMEOUT_SECONDS
            )
            return meta, reply
        try:
            response = self._client.perform_request(method, path, headers=headers, body=body)
        except ApiError as error:
            return error.meta, error.body
        return response.meta, response.body

    def _redact(self, text: str) -> str:
        for secret in self._secrets:
            text = text.replace(secret, "***")
        return text


def is_passing(status: int) -> bool:
    return status in (408, 429) or status >= 500


def error_type(reply: Json) -> str:
    error = reply.get("error")
    return str(error.get("type")) if isinstance(error, dict) else ""


def _root_cause(error: Any) -> str:
    while getattr(error, "errors", None):
        error = error.errors[0]
    return f"{type(error).__name__}: {error.__cause__ or error}"


def _split_url(url: str) -> tuple[str, str, str, str]:
    """The address that is safe to show, the path, the user and the password. No error repeats the URL."""
    scheme, _, rest = url.strip().partition("://")
    login, _, rest = rest.rpartition("@")  # by hand, since people leave / ? and # in passwords unescaped
    try:
        parts = urlsplit(f"//{rest}")
        port = parts.port or {"http": 80, "https": 443}[scheme.lower()]
        valid = scheme.lower() in ("http", "https") and parts.hostname and not (parts.query or parts.fragment)
    except (ValueError, KeyError):
        valid = False
    if not valid:
        raise SetupError(
            "The search_url setting must look like http://HOST:9200 or https://USER:PASSWORD@HOST."
        )
    host = f"[{parts.hostname}]" if ":" in str(parts.hostname) else parts.hostname
    username, _, password = login.partition(":")
    return f"{scheme.lower()}://{host}:{port}", parts.path.rstrip("/"), unquote(username), unquote(password)


def _authorization(api_key: str | None, username: str | None, password: str | None) -> str | None:
    if api_key:
        key = api_key.strip()
        if not (key.isascii() and key.isprintable()) or " " in key:
            raise SetupError(
                "The search_api_key setting must be the encoded key, or ID:KEY, and nothing else."
            )
        return f"ApiKey {base64.b64encode(key.encode()).decode() if ':' in key else key}"
    if bool(username) != bool(password):
        raise SetupError("The search server needs both search_username and search_password, or neither.")
    return f"Basic {base64.b64encode(f'{username}:{password}'.encode()).decode()}" if username else None


def _checked_ca_file(path: Path, address: str) -> str:
    if not address.startswith("https:"):
        raise SetupError("search_ca_file is set, but search_url does not start with https://.")
    try:
        ssl.create_default_context(cafile=path)
    except OSError as error:
        raise SetupError(f"Cannot read a certificate from search_ca_file, {path}: {error.strerror}") from None
    return str(path)
