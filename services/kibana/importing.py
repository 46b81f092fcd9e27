"""Sends the saved objects to Kibana."""

import base64
import ssl
from typing import Any
from urllib.parse import unquote, urlsplit

import httpx
from tenacity import Retrying, retry_if_exception_type, stop_after_delay, wait_fixed

from ...schemas import SetupError, UnavailableError
from ...streams.settings import Settings
from .dashboards import as_file, saved_objects

_TIMEOUT_SECONDS = 60
_RETRY_SECONDS = 1.0


def import_dashboards(settings: Settings, wait_seconds: float = 0) -> dict[str, str]:
    """Replaces those of an earlier import. Gives each dashboard's address, by title."""
    address, login = _address_and_login(settings.kibana_url)
    objects = saved_objects(settings.search_prefix)
    headers = {"kbn-xsrf": "true", **_authorization(settings, login)}
    until_ready = Retrying(
        retry=retry_if_exception_type(UnavailableError),
        stop=stop_after_delay(wait_seconds),
        wait=wait_fixed(_RETRY_SECONDS),
        reraise=True,
    )
    with httpx.Client(
        headers=headers, verify=_tls(settings), timeout=_TIMEOUT_SECONDS, trust_env=False
    ) as client:
        until_ready(_send, client, address, as_file(objects))
    return {
        each["attributes"]["title"]: f"{address}/app/dashboards#/view/{each['id']}"
        for each in objects
        if each["type"] == "dashboard"
    }


def _send(client: httpx.Client, address: str, content: str) -> None:
    file = ("claimstream.ndjson", content.encode(), "application/ndjson")
    try:
        response = client.post(f"{address}/api/saved_objects/_import?overwrite=true", files={"file": file})
    except httpx.HTTPError as error:
        if "CERTIFICATE" in str(error):
            raise SetupError(f"TLS to Kibana at {address} failed: {error}. Check search_ca_file.") from None
        raise UnavailableError(f"Cannot reach Kibana at {address}: {error}. Check kibana_url.") from None
    status, reply = response.status_code, _json(response)
    if status == 429 or status >= 500:
        raise UnavailableError(f"Kibana at {address} is not ready ({status}).")
    if status in (401, 403):
        raise SetupError(
            f"Kibana at {address} refused the credentials ({status}). It is given search_api_key, or "
            "search_username and search_password; the account must be allowed to manage saved objects."
        )
    if "success" not in reply:
        cause = str(reply.get("message") or "no result of an import")[:300]
        raise SetupError(
            f"{address} answered {status}: {cause}. Check that kibana_url is Kibana 8.14 or later."
        )
    if reply["success"] is not True:
        faults = (
            f"{each.get('id')} ({each.get('error', {}).get('type')})" for each in reply.get("errors", ())
        )
        raise SetupError(f"Kibana at {address} did not import {', '.join(faults) or 'the dashboards'}.")


def _json(response: httpx.Response) -> dict[str, Any]:
    try:
        reply = response.json()
    except ValueError:
        return {}
    return reply if isinstance(reply, dict) else {}


def _without_login(url: str) -> tuple[str, str]:
    scheme, _, rest = url.strip().partition("://")
    login, _, rest = rest.rpartition("@")
    return f"{scheme}://{rest}".rstrip("/"), unquote(login)


def _address_and_login(url: str) -> tuple[str, str]:
    address, login = _without_login(url)
    try:
        parts = urlsplit(str(httpx.URL(address)))
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except (ValueError, httpx.InvalidURL):
        valid = False
    if not valid or "?" in address or "#" in address:
        raise SetupError("kibana_url must look like http://HOST:5601, or http://HOST:5601/s/SPACE.")
    return address, login


def _authorization(settings: Settings, login: str) -> dict[str, str]:
    """Kibana's users are the search server's."""
    if not login and settings.search_api_key:
        key = settings.search_api_key.get_secret_value().strip()
        if not (key.isascii() and key.isprintable()):
            raise SetupError(
                "The search_api_key setting must be the encoded key, or ID:KEY, and nothing else."
            )
        return {"authorization": f"ApiKey {_encoded(key) if ':' in key else key}"}
    if not login and settings.search_username and settings.search_password:
        login = f"{settings.search_username}:{settings.search_password.get_secret_value()}"
    if not login and settings.search_url:
        login = _without_login(settings.search_url.get_secret_value())[1]
    return {"authorization": f"Basic {_encoded(login)}"} if login else {}


def _encoded(text: str) -> str:
    return base64.b64encode(text.encode()).decode()


def _tls(settings: Settings) -> ssl.SSLContext:
    context = ssl.create_default_context()
    if settings.search_ca_file:
        try:
            context.load_verify_locations(settings.search_ca_file)
        except OSError as error:
            raise SetupError(
                f"Cannot read search_ca_file, {settings.search_ca_file}: {error.strerror}"
            ) from None
    return context
