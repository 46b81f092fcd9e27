"""What every request passes before the API sees it, and the headers that every answer carries."""

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import Message, Receive, Scope, Send

from ..schemas import BadRecordError, SetupError, UnavailableError
from .access import Access
from .errors import DeskError, explained
from .people.callers import Caller, identify

MAX_BODY_BYTES = 64_000
MAX_ADDRESS_BYTES = 8_000

# These read their own bodies, of any type, once the role is known: see uploads.py
_UPLOADS = {("POST", f"/api/{path}") for path in ("posts", "posts/preview", "evidence")}
_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "connect")),
    *(f"{directive} 'none'" for directive in ("base-uri", "form-action", "frame-ancestors", "trusted-types")),
    "require-trusted-types-for 'script'",  # no string can be made into markup, even by our own mistake
)
_HEADERS = {
    "content-security-policy": "; ".join(_POLICY),
    "cross-origin-opener-policy": "same-origin",
    "cross-origin-resource-policy": "same-origin",
    "referrer-policy": "same-origin",
    "x-content-type-options": "nosniff",
}


class Guards:
    def __init__(self, app: Starlette, access: Access) -> None:
        self._app = app
        self._access = access

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
        elif scope["type"] == "http":
            await self._answer(scope, receive, send)

    async def _answer(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_api = scope["path"].startswith("/api")

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                caching = {"cache-control": "no-store" if is_api else "no-cache"}
                MutableHeaders(scope=message).update(_HEADERS | caching)
            await send(message)

        headers = Headers(scope=scope)
        try:
            self._check_address(scope, headers)
            if is_api:
                caller = await run_in_threadpool(self._caller, scope, headers)
                scope["state"] = {**scope.get("state", {}), "caller": caller}
                if (scope["method"], scope["path"]) not in _UPLOADS:
                    receive = await _whole_body(headers, receive)
        except (DeskError, BadRecordError, SetupError, UnavailableError) as refusal:
            await explained(refusal).response()(scope, receive, send_with_headers)
        else:
            await self._app(scope, receive, send_with_headers)

    def _check_address(self, scope: Scope, headers: Headers) -> None:
        if not self._access.answers_to(headers.get("host", "")):
            raise DeskError(421, "The desk does not answer to this name. To allow it, add it to desk_hosts.")
        if len(scope["path"]) + len(scope["query_string"]) > MAX_ADDRESS_BYTES:
            raise DeskError(414, f"An address may have {MAX_ADDRESS_BYTES:,} bytes.")

    def _caller(self, scope: Scope, headers: Headers) -> Caller | None:
        """None for someone who has come to sign in."""
        if _is_from_another_site(headers):
            raise DeskError(403, "The desk takes no requests from other sites' pages.")
        desk = self._app.state.desk
        if (scope["method"], scope["path"]) == ("POST", "/api/session") and desk.accounts.exist():
            return None
        peer, _ = scope.get("client") or ("", 0)
        return identify(desk.resources, self._access, headers, peer)


def _is_from_another_site(headers: Headers) -> bool:
    """Browsers say so themselves over HTTPS and on loopback, and elsewhere name the page's origin."""
    if site := headers.get("sec-fetch-site"):
        return site not in ("same-origin", "none")
    origin = headers.get("origin")
    return origin is not None and origin.partition("://")[2].lower() != headers["host"].lower()


async def _whole_body(headers: Headers, receive: Receive) -> Receive:
    """Reads the body, no further than the limit, and gives a `receive` that starts with it again."""
    too_large = DeskError(413, f"A request may have {MAX_BODY_BYTES:,} bytes.")
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        raise too_large
    body, has_more = b"", True
    while has_more:
        message = await receive()
        if message["type"] != "http.request":
            raise DeskError(400, "The request was cut short.")
        body, has_more = body + message.get("body", b""), message.get("more_body", False)
        if len(body) > MAX_BODY_BYTES:
            raise too_large
    # A form on another site cannot send this type.
    if body and headers.get("content-type", "").partition(";")[0].strip().lower() != "application/json":
        raise DeskError(415, "Send JSON, with `Content-Type: application/json`.")
    unread: list[Message] = [{"type": "http.request", "body": body}]

    async def again() -> Message:
        return unread.pop() if unread else await receive()

    return again
