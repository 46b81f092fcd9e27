"""The simplest post, {"id", "text"}, and its optional fields under the names that exports give them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from ...files import AmbiguousDateError, as_id, day_comes_first, parse_date
from ...schemas import BadRecordError, Post
from ...schemas.posts import account_key
from . import x
from .building import (
    DELETED_VERSION,
    Json,
    Skipped,
    account_deletion,
    attachment,
    clean_text,
    content_id,
    first,
    make_post,
    parent_words,
    required_id,
    unescaped,
)
from .fields import Fields, field_name, picked
from .speech import parse_clock


def _names(listed: str) -> tuple[str, ...]:
    return tuple(listed.split())


TEXT = _names(
    """full_text text tweet_text post_text raw_content content tweet message body post comment statement
    claim sentence utterance speech dialogue transcript caption headline"""
)
ID = _names("id_str id tweet_id post_id status_id message_id comment_id")
AUTHOR = _names("author screen_name username user_name user_screen_name handle user account author_name")
SPEAKER = _names("speaker speaker_name")
DATE = _names(
    "posted_at created_at date datetime date_time timestamp published_at published created_utc created"
)
URL = _names("url permalink link tweet_url post_url")
OFFSET = _names("offset start_time start start_seconds")
AUTHOR_ID = _names("author_id user_id_str user_id")
LANGUAGE = _names("lang language")
PLACE = _names("place")
FIELDS = {
    "text": TEXT,
    "id": ID,
    "author": AUTHOR,
    "author_id": AUTHOR_ID,
    "date": DATE,
    "url": URL,
    "speaker": SPEAKER,
    "place": PLACE,
    "lang": LANGUAGE,
    "offset": OFFSET,
    "parent": _names("parent parent_text in_reply_to_text"),
    "reply_to": _names(
        """reply_to reply_to_id parent_id in_reply_to_status_id_str in_reply_to_status_id in_reply_to_tweet_id
        in_reply_to_id reply_to_message_id"""
    ),
    "image_text": _names("image_text alt_text image_description"),
    "link_text": _names("link_text link_title"),
    "quoted_text": _names("quoted_text quote_text quoted_tweet_text"),
    "quoted_author": _names("quoted_author quoted_screen_name quoted_user"),
}
HEADINGS = frozenset(TEXT + ID + AUTHOR + SPEAKER + DATE + URL + OFFSET + AUTHOR_ID + LANGUAGE + PLACE)

_X_COLUMNS = frozenset({"tweet_id", "id_str", "retweet_count", "retweets", "tweet_text", "full_text"})
_SOURCES = ("x", "bluesky", "mastodon", "transcript", "text")
_CLOCK = re.compile(r"\d{1,3}:\d\d(:\d\d)?([.,]\d+)?")
_LIKE_AN_ID = re.compile(r"[\w.:/@=-]*\w")


def with_plain_names(record: Json) -> Json:
    return {field_name(str(key)[:100]): value for key, value in record.items()} | record


class Dates:
    """Reads the dates of one input, where a 25/12/2024 settles what every 03/04/2024 means."""

    def __init__(self, sample: Iterable[object] = (), if_ambiguous: datetime | None = None) -> None:
        self._day_first = day_comes_first(sample)
        self._if_ambiguous = if_ambiguous

    def parse(self, value: object) -> datetime | None:
        if self._day_first is None:
            self._day_first = day_comes_first([value])
        try:
            return parse_date(value, day_first=self._day_first)
        except AmbiguousDateError as error:
            if self._if_ambiguous is None:
                raise AmbiguousDateError(f"{error}, or give --date") from None
            return self._if_ambiguous


@dataclass
class Context:
    """What is known of the input that a record is from."""

    dates: Dates = field(default_factory=Dates)
    columns: Fields = field(default_factory=dict)  # the user's own choice of fields
    server: str | None = None  # of Mastodon
    chat: Json = field(default_factory=dict)  # of Telegram

    def values(self, record: Json, fields: Fields) -> Json:
        return picked(record, {**fields, **self.columns})


def plain_fields(record: Json, columns: Fields) -> Json:
    """The record under plain names, with the user's choices in place of the usual fields."""
    fields = with_plain_names(record)
    if not columns:
        return fields
    replaced = {name for part in columns for name in FIELDS[part]}
    replaced |= {field_name(path) for (joined,) in columns.values() for path in joined.split("+")}
    return {name: value for name, value in fields.items() if name not in replaced} | picked(record, columns)


def exported(source: str, values: Json, context: Context) -> Post | Skipped:
    """A post from the parts that another tool's record was found to have."""
    if not any(str(value or "").strip() for part, value in values.items() if part.endswith("text")):
        return Skipped("without text")
    return post(values, context.dates, source)


def post(fields: Json, dates: Dates, source: str | None = None) -> Post:
    event = str(fields.get("event") or "").lower()
    post_id, text = _id(fields), first(fields, *TEXT)
    source = source or _source(fields, post_id)
    if event == "delete" and fields.get("whole_account") is True:
        return account_deletion(source, required_id(_name(fields, AUTHOR_ID), "account"), None)
    if event == "delete":
        if post_id is None:
            raise BadRecordError("the deletion has no id")
        version = fields.get("version") or DELETED_VERSION
        return make_post(source=source, id=post_id, key=_key(fields, source), event=event, version=version)
    if text is not None and not isinstance(text, str):
        raise BadRecordError("the text must be a string")
    attachments = _attachments(fields)
    if not (text or "").strip() and not attachments:
        raise BadRecordError(
            'the record has no text; the simplest post is {"id": "1", "text": "..."}, '
            "and --column text=FIELD names another field"
        )
    posted_at = dates.parse(date_of(fields))
    text = x.without_retweet_prefix(unescaped(text or ""))
    parent, reply_to = _answered(fields)
    author, speaker, url = _name(fields, AUTHOR), _name(fields, SPEAKER), _name(fields, URL)
    offset, version = offset_of(fields), _version(fields, event)
    return make_post(
        source=source,
        id=post_id or content_id(text or attachments[0]["text"], author, speaker, url, posted_at, offset),
        key=_key(fields, source),
        event="edit" if event in ("edit", "update") or (version > 1 and not event) else "create",
        version=version,
        text=text,
        attachments=attachments,
        parent=parent,
        reply_to=reply_to,
        author=author,
        author_id=_name(fields, AUTHOR_ID),
        speaker=speaker,
        url=url or (x.link_to(post_id, author) if source == "x" and post_id else None),
        posted_at=posted_at,
        offset=offset,
        lang=_name(fields, LANGUAGE),
        place=_name(fields, PLACE),
        previous=_name(fields, ("previous",)),
    )


def _attachments(fields: Json) -> list[Json]:
    image, link, quoted = (
        unescaped(text) if isinstance(text := first(fields, *FIELDS[part]), str) else None
        for part in ("image_text", "link_text", "quoted_text")
    )
    found = (
        attachment("image", image),
        attachment("link", link),
        attachment("quote", quoted, author=_name(fields, FIELDS["quoted_author"])),
    )
    return list(filter(None, found))


def _answered(fields: Json) -> tuple[str | None, str | None]:
    """The words and the id of the post that this one answers. Exports put either under `parent`."""
    parent, reply_to = first(fields, *FIELDS["parent"]), _name(fields, FIELDS["reply_to"])
    if isinstance(parent, dict):
        parent, reply_to = first(parent, *TEXT), reply_to or _name(parent, ID)
    elif isinstance(parent, int) or (isinstance(parent, str) and _LIKE_AN_ID.fullmatch(parent[:300].strip())):
        parent, reply_to = None, reply_to or str(parent).strip()
    words = parent_words(unescaped(parent[:10_000])) if isinstance(parent, str) else None
    return words, reply_to and reply_to.removesuffix(".0")[:300]


def date_of(fields: Json) -> Any:
    value, time = first(fields, *DATE), fields.get("time")
    if isinstance(value, str) and _CLOCK.fullmatch(value):
        return None  # a transcript's "timestamp" is an offset
    if isinstance(value, str) and ":" not in value and isinstance(time, str) and ":" in time:
        return f"{value} {time}"
    return value


def offset_of(fields: Json) -> float | None:
    clocks = ("timestamp",) if first(fields, "date") else ("timestamp", "time")
    written = (value for name in clocks if _CLOCK.fullmatch(value := str(fields.get(name))))
    value = first(fields, *OFFSET)
    return parse_clock(next(written, "") if value is None else str(value))


def keys_of(fields: Json) -> tuple[str | None, str | None]:
    """The keys of the post and its account, whatever else is wrong with the record."""
    post_id, author_id = _id(fields), _name(fields, AUTHOR_ID)
    source = _source(fields, post_id)
    post_key = _key(fields, source) or (post_id and f"{source}:{post_id}")
    return post_key, author_id and account_key(source, author_id)


def _id(fields: Json) -> str | None:
    post_id = as_id(first(fields, *ID))
    return post_id and re.sub(r"^(\d+)\.0$", r"\1", post_id)  # as pandas writes a column with gaps


def _source(fields: Json, post_id: str | None) -> str:
    if fields.get("source") in _SOURCES:  # in X's exports, "source" is the app that posted
        return str(fields["source"])
    from_x = post_id and post_id.isdigit() and len(post_id) > 10 and not _X_COLUMNS.isdisjoint(fields)
    return "x" if from_x else "post"


def _key(fields: Json, source: str) -> str | None:
    key = fields.get("key")
    return key if isinstance(key, str) and key.startswith(f"{source}:") else None


def _version(fields: Json, event: str) -> int:
    given = first(fields, "version")
    if given is None:
        edited_at = parse_date(fields.get("edited_at"))
        return round(edited_at.timestamp() * 1000) if edited_at else 1 + (event in ("edit", "update"))
    if not re.fullmatch(r"[1-9]\d{0,17}(\.0)?", str(given)):
        raise BadRecordError("the version must be a whole number, from 1 up")
    return int(str(given).removesuffix(".0"))


def _name(fields: Json, names: tuple[str, ...]) -> str | None:
    value = first(fields, *names)
    if isinstance(value, dict):
        value = first(value, "screen_name", "username", "handle", "full_name", "name")
    return clean_text(str(value)[:10_000]) or None if isinstance(value, str | int) else None
