"""One attempt to deliver one message."""

import json
import socket
import ssl
from dataclasses import dataclass, replace
from datetime import UTC
from email.utils import parsedate_to_datetime
from functools import cache

from ..schemas.base import now
from .messages import Message
from .network import PRIVATE_ADDRESS, attempting
from .records import Subscriber
from .settings import AlertSettings
from .targets import WEBHOOK, plugin_for

_MAX_RETRY_AFTER_SECONDS = 24 * 3_600
_CAUSES = {
    ssl.SSLCertVerificationError: "its certificate is not trusted",
    socket.gaierror: "its name did not resolve",
    ConnectionRefusedError: "connection refused",
}


@dataclass(frozen=True)
class Failure:
    reason: str  # never the URL, nor anything that the receiver wrote
    retry_after: float = 0
    is_gone: bool = False


def send(subscriber: Subscriber, message: Message, settings: AlertSettings) -> Failure | None:
    seconds = settings.alert_timeout_seconds
    public_only = subscriber.from_http and not settings.alert_allow_private_targets
    with attempting(seconds, public_only=public_only) as attempt:
        try:
            if subscriber.service == WEBHOOK:
                failure = _post(subscriber, message, seconds, use_proxy=not public_only)
            else:
                failure = _notify(subscriber, message, seconds)
        except Exception as error:  # its text may hold the URL
            failure = Failure(f"it could not be reached ({_cause(error)})")
    if failure is None:
        return None
    if attempt.was_refused:
        return Failure(PRIVATE_ADDRESS)
    if attempt.timed_out:
        return Failure(f"it did not answer in {seconds:g} s")
    return Failure(f"it answered {attempt.status}") if attempt.status else failure


def _post(subscriber: Subscriber, message: Message, seconds: float, *, use_proxy: bool) -> Failure | None:
    import httpx
    from standardwebhooks import Webhook

    body, moment = json.dumps(message.payload(), separators=(",", ":")), now()
    headers = {
        "content-type": "application/json",
        "user-agent": "claimstream",
        "webhook-id": message.id,
        "webhook-timestamp": str(int(moment.timestamp())),
        "webhook-signature": Webhook(subscriber.secret or "").sign(message.id, moment, body),
    }
    # The client's own limit is the later one, so that a time-out is always reported as such.
    with (
        httpx.Client(verify=_tls(), timeout=seconds + 1, trust_env=use_proxy) as client,
        client.stream("POST", subscriber.target, content=body, headers=headers) as reply,
    ):
        if reply.is_success:
            return None
        advice = "; redirects are not followed" if 300 <= reply.status_code < 400 else ""
        wait = _seconds_in(reply.headers.get("retry-after", ""))
        return Failure(f"it answered {reply.status_code}{advice}", wait, is_gone=reply.status_code == 410)


def _notify(subscriber: Subscriber, message: Message, seconds: float) -> Failure | None:
    import apprise

    plugin = plugin_for(subscriber.target, seconds + 1)
    if plugin is None:
        return Failure("this version of Apprise cannot read the target")
    # The text is already inert. Escaping it for a service that reads only Markdown would break our own link.
    is_markdown = plugin.notify_format == apprise.NotifyFormat.MARKDOWN
    body = replace(message, is_markdown=is_markdown).text(plugin.body_maxlen)
    body_format = apprise.NotifyFormat.MARKDOWN if is_markdown else apprise.NotifyFormat.TEXT
    if subscriber.service.startswith("mailto") and message.is_multilingual:
        body, body_format = message.html(plugin.body_maxlen // 2), apprise.NotifyFormat.HTML
    # The plug-in is called directly, since `Apprise.notify` would move the work to a shared pool.
    is_sent = plugin.notify(
        title=message.title(),
        body=body,
        notify_type=apprise.NotifyType.WARNING if message.is_warning else apprise.NotifyType.INFO,
        body_format=body_format,
    )
    return None if is_sent else Failure("it could not be reached, or refused the message")


def _cause(error: BaseException) -> str:
    causes = [error]
    while deeper := causes[-1].__cause__ or causes[-1].__context__:
        causes.append(deeper)
    known = (words for kind, words in _CAUSES.items() if any(isinstance(each, kind) for each in causes))
    return next(known, type(error).__name__)


@cache
def _tls() -> ssl.SSLContext:
    import httpx

    return httpx.create_ssl_context()


def _seconds_in(retry_after: str) -> float:
    try:
        if retry_after.isdigit():
            return min(int(retry_after), _MAX_RETRY_AFTER_SECONDS)
        moment = parsedate_to_datetime(retry_after)
        seconds = (moment.replace(tzinfo=moment.tzinfo or UTC) - now()).total_seconds()
    except (ValueError, OverflowError):
        return 0
    return min(max(seconds, 0), _MAX_RETRY_AFTER_SECONDS)
