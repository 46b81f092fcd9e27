"""Mastodon: statuses, and the events of its WebSocket and server-sent streams."""

import json
import re
from collections.abc import Iterator

from ...files import Fault, JsonValue, Line, as_id, html_to_text, parse_date, parse_json
from ...files.lines import Lines
from ...schemas import BadRecordError, Post
from .building import (
    Input,
    Json,
    Skipped,
    attachment,
    deletion,
    dig,
    make_post,
    objects,
    quoting,
    required_id,
)
from .fields import paths

FIELDS = paths(
    text="reblog spoiler_text+content",
    id="id",
    author="account.acct account.username",
    author_id="account.uri account.url account.id",
    date="created_at",
    url="url uri",
    lang="language",
    reply_to="in_reply_to_id",
    image_text="media_attachments.description",
    link_text="card.title+card.description",
    quoted_text="quote",
)
_EVENT_LINE = re.compile(r"event: ?[a-z_.]+$|:\)$|: ?thump$")


def is_status(record: Json) -> bool:
    return "content" in record and isinstance(record.get("account"), dict)


def is_event(record: Json) -> bool:
    return isinstance(record.get("event"), str) and ("payload" in record or "stream" in record)


def event(frame: Json, server: str | None) -> Post | Skipped:
    payload = frame.get("payload")
    if frame["event"] == "delete":
        status_id = required_id(payload, "deletion")
        return deletion("mastodon", status_id, key=key_of(status_id, server))
    if frame["event"] not in ("update", "status.update"):
        return Skipped("notice")
    record = parse_json(payload) if isinstance(payload, str) else payload
    if not (isinstance(record, dict) and is_status(record)):
        raise BadRecordError("the Mastodon event holds no status")
    return status(record, server)


def status(record: Json, server: str | None, *, is_quoted: bool = False) -> Post:
    status_id = required_id(record.get("id"), "status")
    shown = record["reblog"] if isinstance(record.get("reblog"), dict) else record
    content, warning = shown.get("content") or "", shown.get("spoiler_text") or ""
    if not (isinstance(content, str) and isinstance(warning, str)):
        raise BadRecordError("the content of the status must be a string")
    body = html_to_text(content, skip_classes=frozenset(["quote-inline"] if shown.get("quote") else []))
    edited_at = parse_date(shown.get("edited_at"))
    account = record["account"]
    quoted = dig(shown, "quote", "quoted_status") or shown.get(
        "quote"
    )  # the latter on servers of other makes
    quotes = not is_quoted and isinstance(quoted, dict) and is_status(quoted)
    return make_post(
        source="mastodon",
        id=status_id,
        key=key_of(status_id, server),
        event="edit" if edited_at else "create",
        version=round(edited_at.timestamp() * 1000) if edited_at else 1,
        text=f"{warning}\n\n{body}",
        attachments=[
            attachment(
                "image", *(each.get("description") for each in objects(shown.get("media_attachments")))
            ),
            attachment("link", dig(shown, "card", "title"), dig(shown, "card", "description")),
            quoting(lambda: status(dict(quoted or {}), server, is_quoted=True)) if quotes else None,
        ],
        reply_to=str(shown.get("in_reply_to_id") or "") or None,
        author=account.get("acct") or account.get("username"),
        author_id=as_id(account.get("uri") or account.get("url") or account.get("id")),
        url=record.get("url") or shown.get("url") or record.get("uri"),
        posted_at=parse_date(record.get("created_at")),
        lang=dig(shown, "language"),
    )


def key_of(status_id: str, server: str | None) -> str:
    """An id belongs to the server that was read, which neither a status nor a deletion names."""
    return f"mastodon:{server}/{status_id}" if server else f"mastodon:{status_id}"


def is_event_stream(file: Input) -> bool:
    return bool(_EVENT_LINE.match(file.head[0].text))


def stream_frames(lines: Lines) -> Iterator[JsonValue | Fault | None]:
    """Server-sent events, as the WebSocket frames that say the same."""
    name = "update"
    for line in lines:
        if not isinstance(line, Line):
            yield line
            continue
        field, _, value = line.text.strip().partition(":")
        if field == "event":
            name = value.strip()
        elif field == "data":
            frame = {"event": name, "payload": value.strip()}
            yield JsonValue(line.number, frame, json.dumps(frame))
        elif field not in ("", "id", "retry"):
            yield Fault(line.number, "not a line of a server-sent event", line.original)
