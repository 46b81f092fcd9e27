"""Telegram Desktop's JSON export, of one chat or of a whole account."""

import re
from collections.abc import Sequence
from typing import Any

from ...files import Line, as_id, parse_json
from ...schemas import Post
from . import generic
from .building import Json, Skipped, content_id, dig, first, objects, required_id
from .fields import paths

FIELDS = paths(
    text="text poll.question",
    id="id",
    author="from author",
    author_id="from_id",
    date="date_unixtime date",
    reply_to="reply_to_message_id",
    quoted_author="forwarded_from",
)
_CHAT = "\0chat"  # added to each message, which does not name its chat
_CHAT_HEADING = re.compile(r'\s*(\{\s*"(?:name|type)"[^\[{]*?),\s*"messages"\s*:\s*\[')


def is_export(record: Json) -> bool:
    is_chat = isinstance(record.get("messages"), list) and "id" in record and "type" in record
    return is_chat or any(isinstance(dig(record, key, "list"), list) for key in ("chats", "left_chats"))


def messages(record: Json) -> list[Any]:
    if not isinstance(record.get("messages"), list):
        return [*objects(dig(record, "chats", "list")), *objects(dig(record, "left_chats", "list"))]
    chat = {key: record.get(key) for key in ("id", "name", "type")}
    return [each | {_CHAT: chat} if isinstance(each, dict) else each for each in record["messages"]]


def chat_in(head: Sequence[Line]) -> Json:
    """The chat that a file opens with, for one so large that its messages come one by one."""
    heading = _CHAT_HEADING.match(" ".join(line.text[:2_000] for line in head[:8]))
    try:
        return dict(parse_json(heading[1] + "}")) if heading else {}
    except ValueError:
        return {}


def is_message(record: Json) -> bool:
    is_in_a_chat = _CHAT in record and ("from" in record or "actor" in record)
    marks = ("text_entities", "from_id", "actor_id", "date_unixtime")
    return isinstance(record.get("type"), str) and (is_in_a_chat or any(mark in record for mark in marks))


def message(record: Json, context: generic.Context) -> Post | Skipped:
    if record["type"] == "service":
        return Skipped("notice")
    chat = record.get(_CHAT) if isinstance(record.get(_CHAT), dict) else context.chat
    number, chat_id = required_id(record.get("id"), "message"), as_id(dig(chat, "id"))
    values = context.values(record | {"text": _text(record.get("text"))}, FIELDS)
    # Each chat numbers its messages from 1.
    within = chat_id or content_id(first(record, "from_id", "from"), values.get("date"))
    values["key"] = f"telegram:{within}/{number}"
    if "reply_to" in values:
        peer = re.sub(r"^\D+", "", str(record.get("reply_to_peer_id") or within))
        values["reply_to"] = f"{peer}/{values['reply_to']}"
    if chat_id and re.search("channel|supergroup", str(dig(chat, "type"))):
        values.setdefault("url", f"https://t.me/c/{chat_id}/{number}")
    if "forwarded_from" in record:
        values["quoted_text"] = values.pop("text", None)
    if str(edited := first(record, "edited_unixtime", "edited") or "1970")[:4] not in ("1970", "0"):
        values["edited_at"] = edited
    return generic.exported("telegram", values, context)


def _text(value: Any) -> Any:
    """Text with any formatting is a list of strings and entities."""
    if not isinstance(value, list):
        return value
    return "".join(str(part.get("text", "") if isinstance(part, dict) else part) for part in value)
