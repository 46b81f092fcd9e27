"""Bluesky: Jetstream events in both wire formats, and post views from its API."""

from datetime import datetime, timedelta
from typing import Any

from ...files import parse_date
from ...schemas import BadRecordError, Post
from ...schemas.base import now
from .building import (
    Json,
    Skipped,
    account_deletion,
    attachment,
    deletion,
    dig,
    make_post,
    objects,
    parent_words,
    quoting,
    required_id,
)
from .fields import paths

_RECORDS = ("record", "value", "commit.record", "payload.record")
FIELDS = paths(
    text=" ".join(f"{record}.text" for record in _RECORDS),
    id="uri commit.rkey payload.rkey",
    author="author.handle did payload.did",
    date=" ".join(f"{record}.createdAt" for record in _RECORDS),
    reply_to=" ".join(f"{record}.reply.parent.uri" for record in _RECORDS),
    attachments=" ".join(f"{record}.embed+embed" for record in _RECORDS),
)
_POSTS = "app.bsky.feed.post"
_PARENT = "\0parent"  # added to a view, from the feed around it
_STILL_THERE = ("desynchronized", "throttled")  # inactive, but nobody has withdrawn its posts
_CLOCK_SKEW = timedelta(minutes=2)
_TID_ALPHABET = "234567abcdefghijklmnopqrstuvwxyz"
_TID_CLOCK_BITS = 10


def is_event(record: Json) -> bool:
    return ("did" in record and "kind" in record) or record.get("$type") in ("message", "error")


def is_view(record: Json) -> bool:
    return f"/{_POSTS}/" in str(record.get("uri")) and ("record" in record or "value" in record)


def uri_of(did: str, rkey: str) -> str:
    return f"at://{did}/{_POSTS}/{rkey}"


def event(frame: Json) -> Post | Skipped:
    if "$type" in frame:
        commit = frame.get("payload")
        kind = str(dig(commit, "$type") or "notice").rpartition("#")[2]
        did, seen = dig(commit, "did"), dig(commit, "time")
    else:
        commit, kind, did, seen = frame.get("commit"), str(frame["kind"]), frame["did"], frame.get("time_us")
    account = dig(commit if "$type" in frame else frame, "account")
    if kind == "account" and dig(account, "active") is False and account.get("status") not in _STILL_THERE:
        until = _moment(account.get("time")) or _moment(seen) or now()
        is_for_good = account.get("status") == "deleted"
        return account_deletion("bluesky", required_id(did, "account"), None if is_for_good else until)
    if kind != "commit":
        return Skipped(kind if kind in ("account", "identity") else "notice")
    collection, rkey, operation = (dig(commit, field) for field in ("collection", "rkey", "operation"))
    if not all(isinstance(part, str) and part for part in (did, collection, rkey)):
        raise BadRecordError("the Bluesky commit lacks its did, collection or rkey")
    if collection != _POSTS or operation not in ("create", "update", "delete"):
        kind = collection.rpartition(".")[2]
        return Skipped(kind if kind in ("like", "repost", "follow") else "other")
    uri = uri_of(did, rkey)
    if operation == "delete":
        return deletion("bluesky", uri, author_id=did)
    seen_at = parse_date(seen)
    version = 1 if operation == "create" else _edit_version(dig(commit, "rev"), seen_at)
    return _post(uri, dig(commit, "record"), seen_at, version=version)


def is_feed_item(record: Json) -> bool:
    return isinstance(record.get("post"), dict) and is_view(record["post"])


def feed_item(record: Json) -> list[Any]:
    """An item of a feed, or a thread with its replies."""
    parent = dig(record, "reply", "parent") or dig(record, "parent", "post")
    return [record["post"] | {_PARENT: parent}, *filter(is_feed_item, objects(record.get("replies")))]


def view(record: Json, *, is_quoted: bool = False) -> Post:
    content = record.get("record") or record.get("value")
    quoted = dig(record, "embed", "record", "record") or dig(record, "embed", "record")
    quotes = not is_quoted and isinstance(quoted, dict) and is_view(quoted)
    return _post(
        str(record["uri"]),
        content,
        _moment(record.get("indexedAt")),
        dig(record, "author", "handle"),
        quote=quoting(lambda: view(quoted, is_quoted=True)) if quotes else None,
        parent=parent_words(dig(record, _PARENT, "record", "text")),
    )


def _post(
    uri: str,
    record: Any,
    seen_at: datetime | None,
    handle: Any = None,
    version: int = 1,
    quote: Json | None = None,
    parent: str | None = None,
) -> Post:
    if not isinstance(dig(record, "text"), str):
        raise BadRecordError("the Bluesky post has no text")
    did, _, rkey = uri.removeprefix("at://").partition(f"/{_POSTS}/")
    written_at = _moment(record.get("createdAt"))  # whatever the author's client chose to write
    believable = written_at and not (seen_at and written_at - seen_at > _CLOCK_SKEW)
    languages = record.get("langs")
    media = dig(record, "embed", "media") or record.get("embed")
    pictures = [media, *objects(dig(media, "images") or dig(media, "items"))]  # a video has its own `alt`
    return make_post(
        source="bluesky",
        id=uri,
        event="edit" if version > 1 else "create",
        version=version,
        text=_with_whole_links(record),
        attachments=[
            attachment("image", *(dig(each, "alt") for each in pictures)),
            attachment("link", dig(media, "external", "title"), dig(media, "external", "description")),
            quote,
        ],
        parent=parent,
        reply_to=str(dig(record, "reply", "parent", "uri") or "")[:300] or None,
        author=handle or did,
        author_id=did,
        url=f"https://bsky.app/profile/{did}/post/{rkey}",
        posted_at=written_at if believable else seen_at,
        lang=str(languages[0]) if isinstance(languages, list) and languages else None,
    )


def _moment(value: Any) -> datetime | None:
    try:
        return parse_date(value)
    except BadRecordError:
        return None


def _edit_version(revision: Any, seen_at: datetime | None) -> int:
    """The microseconds in the revision: unlike the stream's time, the same on every server."""
    if not (isinstance(revision, str) and len(revision) == 13 and set(revision) <= set(_TID_ALPHABET)):
        return max(2, round(seen_at.timestamp() * 1e6) if seen_at else 0)
    number = 0
    for letter in revision:
        number = number * 32 + _TID_ALPHABET.index(letter)
    return max(2, number >> _TID_CLOCK_BITS)


def _with_whole_links(record: Json) -> str:
    """Clients shorten a link to `example.org/a-lo...`, which would be read as words."""
    data: bytes = record["text"].encode(errors="replace")
    links = [
        (dig(facet, "index", "byteStart"), dig(facet, "index", "byteEnd"), feature["uri"])
        for facet in objects(record.get("facets"))
        for feature in objects(facet.get("features"))
        if isinstance(feature.get("uri"), str)
    ]
    for start, end, uri in sorted(
        (link for link in links if type(link[0]) is type(link[1]) is int), reverse=True
    ):
        shown = data[start:end].decode(errors="replace").rstrip(".…")
        if "." in shown and shown in uri:  # words that merely carry a link stay
            data = data[:start] + uri.encode(errors="replace") + data[end:]
    return data.decode(errors="replace")
