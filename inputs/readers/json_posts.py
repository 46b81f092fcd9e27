"""Posts from JSON: one message, or a file of values."""

import json
import re
from collections.abc import Iterable
from typing import Any

from ...files import Fault, JsonValue, as_id, parse_json
from ...files.json_values import REMARK, SCRIPT_PREFIX, json_values
from ...files.lines import whole_lines
from ...schemas import BadRecordError, DeadLetter, Post
from ...schemas.posts import account_key
from . import bluesky, generic, mastodon, records, telegram, whisper, x
from .building import Input, Items, Json, dig, first
from .cues import Cue, CueJoiner
from .threads import Threads

_Keys = tuple[str | None, str | None]  # of a post and of its account
_REMEMBERED_EDITS = 50_000
_JSON_START = re.compile(r'\s*\x1e?(?:\{(?!\\)|\[\s*(?:[\[{"]|\]?\s*$))')
_DATE_FIELD = re.compile(r'": ?"(\d\d?[/-]\d\d?[/-][^"]{2,30})"')
_RECORD_LINE = re.compile(r'\s*\{\s*"[^"]*"\s*:')


def decode_posts(raw: bytes, *, server: str | None = None) -> list[Post]:
    """`posts_from_json` for the bytes of one message."""
    return posts_from_json(parse_json(raw), server=server)


def posts_from_json(value: Any, *, server: str | None = None) -> list[Post]:
    """The posts in one JSON value of any known shape; none for a like or a notice. Raises BadRecordError.

    `server` is the Mastodon server that the value was read from, and becomes part of its posts' keys.
    """
    posts: list[Post] = []
    threads = Threads()
    joiner = CueJoiner()
    for item in records.RecordReader(generic.Context(server=server)).items(value):
        if isinstance(item, records.Broken):
            raise BadRecordError(item.cause)
        if isinstance(item, Cue):
            posts += joiner.add(item)
        elif isinstance(item, Post):
            posts.append(threads.with_parent(item))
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
    context = generic.Context(
        generic.Dates(written, file.date), file.columns, chat=telegram.chat_in(file.head)
    )
    return _read(json_values(file.lines, unwrap=records.WRAPPERS + whisper.LISTS), file, context)


def read_event_stream(file: Input) -> Items:
    return _read(mastodon.stream_frames(whole_lines(file.lines)), file, generic.Context())


def _read(values: Iterable[JsonValue | Fault | None], file: Input, context: generic.Context) -> Items:
    reader = records.RecordReader(context, file.notes)
    joiner = CueJoiner()
    first_keys: dict[str, str] = {}  # X may delete a post by the id of any of its edits
    for value in values:
        if value is None:
            yield from joiner.idle()
        if not isinstance(value, JsonValue):
            yield value
            continue
        for item in reader.items(value.value):
            if isinstance(item, records.Broken):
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
