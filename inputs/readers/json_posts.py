"""Tells the shapes of JSON apart, and hands each to its format's module."""

import json
import re
from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple

from ...files import Fault, JsonValue, as_id, parse_json
from ...files.json_text import MAX_DEPTH, TOO_DEEP
from ...files.json_values import REMARK, SCRIPT_PREFIX, json_values
from ...files.lines import whole_lines
from ...schemas import BadRecordError, DeadLetter, Post
from ...schemas.posts import account_key
from . import bluesky, generic, mastodon, whisper, x
from .building import Input, Items, Json, Skipped, dig, first, validated
from .cues import Cue, CueJoiner

WRAPPERS = ("posts", "tweets", "statuses", "feed", "items", "results", "records", "rows", "messages", "data")
_Keys = tuple[str | None, str | None]  # of a post and of its account
_REMEMBERED_EDITS = 50_000
_JSON_START = re.compile(r'\s*\x1e?(?:\{(?!\\)|\[\s*(?:[\[{"]|\]?\s*$))')
_DATE_FIELD = re.compile(rf'"(?:{"|".join(generic.DATE)})": ?"([^"]{{6,40}})"', re.IGNORECASE)
_RECORD_LINE = re.compile(r'\s*\{\s*"[^"]*"\s*:')

# The first that recognises a record reads it. The second argument is the Mastodon server, if any.
SHAPES: dict[str, tuple[Callable[[Json], bool], Callable[[Json, str | None], Post | Skipped]]] = {
    "Bluesky Jetstream": (bluesky.is_event, lambda record, _: bluesky.event(record)),
    "Bluesky": (bluesky.is_view, lambda record, _: bluesky.view(record)),
    "Mastodon stream": (mastodon.is_event, mastodon.event),
    "Mastodon": (mastodon.is_status, mastodon.status),
    "X": (x.is_post, lambda record, _: x.post(record)),
}


class _Broken(NamedTuple):
    """A bad record, which may be one part of a page of good ones."""

    cause: str
    part: Any


def decode_posts(raw: bytes, *, server: str | None = None) -> list[Post]:
    """`posts_from_json` for the bytes of one message."""
    return posts_from_json(parse_json(raw), server=server)


def posts_from_json(value: Any, *, server: str | None = None) -> list[Post]:
    """The posts in one JSON value of any known shape; none for a like or a notice. Raises BadRecordError.

    `server` is the Mastodon server that the value was read from, and becomes part of its posts' keys.
    """
    posts: list[Post] = []
    joiner = CueJoiner()
    for item in _items(value, server, generic.Dates()):
        if isinstance(item, _Broken):
            raise BadRecordError(item.cause)
        if isinstance(item, Cue):
            posts += joiner.add(item)
        elif isinstance(item, Post):
            posts.append(item)
    return [*posts, *joiner.finish()]


def recognises(file: Input) -> bool:
    head = file.head
    start = next((line.text for line in head if not REMARK.match(line.text)), "")
    if _JSON_START.match(start) or SCRIPT_PREFIX.match(start):
        return True
    records = [bool(_RECORD_LINE.match(line.text)) for line in head]  # the first lines may be broken
    opens_document = len(head) > 2 and head[1].text.strip() in ("[", "{")
    return opens_document or any(records[:2]) or 2 * sum(records) >= len(records)


def read(file: Input) -> Items:
    written = (found[1] for line in file.head for found in _DATE_FIELD.finditer(line.text))
    return _read(json_values(file.lines, unwrap=WRAPPERS + whisper.LISTS), generic.Dates(written, file.date))


def read_event_stream(file: Input) -> Items:
    return _read(mastodon.stream_frames(whole_lines(file.lines)), generic.Dates())


def _read(values: Iterable[JsonValue | Fault | None], dates: generic.Dates) -> Items:
    joiner = CueJoiner()
    first_keys: dict[str, str] = {}  # X may delete a post by the id of any of its edits
    for value in values:
        if value is None:
            yield from joiner.idle()
        if not isinstance(value, JsonValue):
            yield value
            continue
        for item in _items(value.value, None, dates):
            if isinstance(item, _Broken):
                whole = item.part is value.value
                original = value.text if whole else json.dumps(item.part, ensure_ascii=False)
                yield Fault(value.line, item.cause, original.encode())
            elif isinstance(item, Cue):
                yield from joiner.add(item)
            else:
                yield _under_first_key(item, first_keys) if isinstance(item, Post) else item
    yield from joiner.finish()


def _under_first_key(post: Post, first_keys: dict[str, str]) -> Post:
    if post.source == "x" and post.event == "edit":
        first_keys[post.id] = post.key
        if len(first_keys) > _REMEMBERED_EDITS:
            del first_keys[next(iter(first_keys))]
    elif post.source == "x" and post.id in first_keys:
        return post.model_copy(update={"key": first_keys[post.id]})
    return post


def _items(
    value: Any, server: str | None, dates: generic.Dates, depth: int = 0
) -> Iterator[Post | Skipped | Cue | _Broken]:
    try:
        if depth > MAX_DEPTH:
            raise BadRecordError(TOO_DEEP)
        if isinstance(value, dict) and whisper.is_transcript(value):
            yield from whisper.posts(value)
            return
        found = _recognised(value, server, dates)
    except BadRecordError as error:
        yield _Broken(str(error), value)
        return
    if isinstance(found, list):
        for part in found:
            yield from _items(part, server, dates, depth + 1)
    else:
        yield found


def _recognised(record: Any, server: str | None, dates: generic.Dates) -> Post | Skipped | Cue | list[Any]:
    """One item, or the values that a page or wrapper holds."""
    if isinstance(record, list):
        return record
    if not isinstance(record, dict):
        raise BadRecordError('expected a JSON object, such as {"id": "1", "text": "..."}')
    if record.get("schema_version") not in (None, 1, "1"):
        version = str(record["schema_version"])[:20]
        raise BadRecordError(f"schema_version {version} is not known; this claimstream reads version 1")
    if record.get("schema_version") == 1 and record.get("key") and "text" in record:
        return validated(record)
    for is_shape, read_shape in SHAPES.values():
        if is_shape(record):
            return read_shape(record, server)
    if cue := whisper.segment_alone(record):
        return cue
    fields = generic.with_plain_names(record)
    if not isinstance(first(fields, *generic.TEXT), str) and (held := _without_text(record)) is not None:
        return held
    return generic.post(fields, dates)


def _without_text(record: Json) -> Post | Skipped | list[Any] | None:
    if x.is_response(record):
        return list(x.entries(record))
    if notice := x.notice(record):
        return notice
    for key in ("tweet", "post"):  # X's archive and Bluesky's feeds
        if isinstance(record.get(key), dict):
            return [record[key]]
    if "id" in record:
        return None
    for key in WRAPPERS:
        if isinstance(record.get(key), list):
            return list(record[key])
    return Skipped("notice") if "errors" in record or "error" in record else None


def with_owner(letter: DeadLetter, *, server: str | None = None) -> DeadLetter:
    """Says whose a broken record is, so that deleting the post or its account takes the dead letter too."""
    try:
        record = parse_json(letter.original)
        post, account = _keys(record, server) if isinstance(record, dict) else (None, None)
    except BadRecordError:
        return letter
    return letter.model_copy(update={"post_key": letter.post_key or post, "account_key": account})


def _keys(record: Json, server: str | None) -> _Keys:
    if bluesky.is_event(record):
        payload = record.get("payload")
        did = as_id(record.get("did") or dig(payload, "did"))
        rkey = as_id(dig(record.get("commit") or payload, "rkey"))
        return _of("bluesky", did and rkey and bluesky.uri_of(did, rkey), did)
    if mastodon.is_event(record):
        payload = record.get("payload")
        status = parse_json(payload) if isinstance(payload, str) else payload
        record = status if isinstance(status, dict) else {}
    if mastodon.is_status(record):
        status_id = as_id(record.get("id"))
        _, account = _of("mastodon", None, as_id(first(record["account"], "uri", "url", "id")))
        return status_id and mastodon.key_of(status_id, server), account
    if is_message := isinstance(record.get("data"), dict):
        record = record["data"]
    if is_message or x.is_post(record):
        author_id = as_id(record.get("author_id") or dig(record, "user", "id_str"))
        return _of("x", next(iter(x.edit_history(record)), as_id(first(record, "id_str", "id"))), author_id)
    return generic.keys_of(generic.with_plain_names(record))


def _of(source: str, post_id: str | None, author_id: str | None) -> _Keys:
    return post_id and f"{source}:{post_id}", author_id and account_key(source, author_id)
