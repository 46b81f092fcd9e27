"""Tells the shapes of a record apart, be it JSON or a table's row, and hands each to its module."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ...files.json_text import MAX_DEPTH, TOO_DEEP
from ...schemas import BadRecordError, Post
from . import bluesky, generic, mastodon, monitoring, reddit, telegram, whisper, x, yt_dlp, zeeschuimer
from .building import PASSED_OVER, Json, Notes, Skipped, clean_text, first, objects, unescaped, validated
from .cues import Cue
from .fields import JOINED, Fields, is_prose, paths_used, steps, unused, values_at

WRAPPERS = ("posts", "tweets", "statuses", "feed", "items", "results", "records", "rows", "messages", "data")
_MOST_FIELDS_REPORTED = 50

Found = Post | Skipped | Cue | list[Any]  # a list holds the records of a page, a chat or the like


class Shape(NamedTuple):
    name: str
    recognises: Callable[[Json], bool]
    read: Callable[[Json, generic.Context], Found]
    fields: Fields | None = None  # what it reads; None if it only unwraps
    in_tables: bool = False


# The first that recognises a record reads it.
SHAPES = (
    Shape("Bluesky Jetstream", bluesky.is_event, lambda record, _: bluesky.event(record), bluesky.FIELDS),
    Shape("Bluesky", bluesky.is_view, lambda record, _: bluesky.view(record), bluesky.FIELDS),
    Shape("Bluesky", bluesky.is_feed_item, lambda record, _: bluesky.feed_item(record)),
    Shape("Mastodon", mastodon.is_event, lambda record, at: mastodon.event(record, at.server)),
    Shape(
        "Mastodon", mastodon.is_status, lambda record, at: mastodon.status(record, at.server), mastodon.FIELDS
    ),
    Shape("Zeeschuimer", zeeschuimer.is_capture, zeeschuimer.capture, zeeschuimer.FIELDS),
    Shape("X", x.is_from_the_web, lambda record, _: x.post(record), x.WEB_FIELDS),
    Shape("X", x.is_post, lambda record, _: x.post(record), x.FIELDS),
    Shape("Telegram", telegram.is_export, lambda record, _: telegram.messages(record)),
    Shape("Telegram", telegram.is_message, telegram.message, telegram.FIELDS),
    Shape("Reddit", reddit.is_listing, lambda record, _: reddit.children(record)),
    Shape("Reddit", reddit.is_post, reddit.post, reddit.FIELDS, in_tables=True),
    Shape("yt-dlp", yt_dlp.is_info, lambda record, _: yt_dlp.entries(record)),
    Shape("yt-dlp", yt_dlp.is_entry, yt_dlp.entry, yt_dlp.FIELDS),
    Shape("CrowdTangle", monitoring.is_crowdtangle, monitoring.crowdtangle, monitoring.CROWDTANGLE, True),
    Shape("Meltwater", monitoring.is_meltwater, monitoring.meltwater, monitoring.MELTWATER, True),
    Shape(
        "Meta Content Library",
        monitoring.is_content_library,
        monitoring.content_library,
        monitoring.CONTENT_LIBRARY,
        in_tables=True,
    ),
)


class Broken(NamedTuple):
    """A bad record, which may be one part of a page of good ones."""

    cause: str
    part: Any


def shape_of_row(cells: Json) -> Shape | None:
    return next((shape for shape in SHAPES if shape.in_tables and shape.recognises(cells)), None)


class RecordReader:
    """With `notes`, it also gives a Skipped for each field whose words it passes over."""

    def __init__(self, context: generic.Context, notes: Notes | None = None) -> None:
        self._context, self._notes = context, notes
        self._text_paths = [path for each in context.columns.get("text", ()) for path in each.split(JOINED)]
        self._reported: set[str] = set()

    def items(self, value: Any, depth: int = 0) -> Iterator[Post | Skipped | Cue | Broken]:
        try:
            if depth > MAX_DEPTH:
                raise BadRecordError(TOO_DEEP)
            if isinstance(value, dict) and not self._text_paths and whisper.is_transcript(value):
                self._note("timed segments")
                yield from whisper.posts(value)
                return
            found, fields = (value, None) if isinstance(value, list) else self._recognised(value)
        except BadRecordError as error:
            self._account_for(value, generic.FIELDS, None)
            yield Broken(str(error), value)
            return
        if isinstance(found, list):
            for part in found:
                yield from self.items(part, depth + 1)
        else:
            yield found
            yield from self._account_for(value, fields, found)

    def row(self, cells: Json, shape: Shape | None) -> list[Post | Skipped]:
        """Raises BadRecordError."""
        found, fields = self._shaped(cells, shape) if shape else self._plain(cells)
        assert isinstance(found, Post | Skipped)
        return [found, *self._account_for(cells, fields, found)]

    def _recognised(self, record: Any) -> tuple[Found, Fields | None]:
        if not isinstance(record, dict):
            raise BadRecordError('expected a JSON object, such as {"id": "1", "text": "..."}')
        if self._text_paths:
            if held := _one_by_one(record, self._text_paths[0]):
                return held, None
            if any(values_at(record, path) for path in self._text_paths):
                return self._plain(record)
        if record.get("schema_version") not in (None, 1, "1"):
            version = str(record["schema_version"])[:20]
            raise BadRecordError(f"schema_version {version} is not known; this claimstream reads version 1")
        if record.get("schema_version") == 1 and record.get("key") and "text" in record:
            self._note("claimstream posts")
            return validated(record), None
        for shape in SHAPES:
            if shape.recognises(record):
                return self._shaped(record, shape)
        if not self._text_paths and (cue := whisper.segment_alone(record)):
            self._note("timed segments")
            return cue, None
        has_text = isinstance(first(generic.with_plain_names(record), *generic.TEXT), str)
        if (self._text_paths or not has_text) and (found := self._without_text(record)) is not None:
            return found, None
        return self._plain(record)

    def _shaped(self, record: Json, shape: Shape) -> tuple[Found, Fields | None]:
        self._note(shape.name)
        return shape.read(record, self._context), shape.fields

    def _plain(self, record: Json) -> tuple[Post, Fields]:
        fields = generic.plain_fields(record, self._context.columns)
        if self._text_paths and "text" not in fields and not fields.get("event"):
            raise BadRecordError(f"the record has no text in {self._text_paths[0]!r}")
        return generic.post(fields, self._context.dates), generic.FIELDS

    def _without_text(self, record: Json) -> Found | None:
        if x.is_response(record):
            return list(x.entries(record))
        if notice := x.notice(record):
            return notice
        for key in ("tweet", "post", "thread", "result"):  # X's archive, Bluesky's and CrowdTangle's answers
            if isinstance(record.get(key), dict):
                return [record[key]]
        for path in self._text_paths:
            if held := [each for each in record.values() if values_at(objects(each), path)]:
                return held
        if "id" in record:
            return None
        for key in WRAPPERS:
            if isinstance(record.get(key), list):
                return list(record[key])
        return Skipped("notice") if "errors" in record or "error" in record else None

    def _note(self, name: str) -> None:
        if self._notes:
            self._notes.formats[name] = None

    def _account_for(self, record: Any, fields: Fields | None, found: Found | None) -> list[Skipped]:
        if not (self._notes and fields and isinstance(record, dict)) or found == Skipped("notice"):
            return []
        fields = {**fields, **self._context.columns}
        if self._notes.on_record:
            self._notes.on_record(record, paths_used(record, fields))
        if found is None:  # it is kept whole, as a dead letter
            return []
        read = ""
        if isinstance(found, Post):
            read = f"{found.all_text} {found.parent} {found.previous} {found.author} {found.speaker}"
        unread = [path for path, value in unused(record, (), whole=False) if _is_unread(value, read)]
        if not unread:  # as in most records, and finding the paths used is slow
            return []
        used = [path for each in paths_used(record, fields).values() for path in each]
        others = unused(record, used, whole=False)
        unread = list(dict.fromkeys(path for path, value in others if _is_unread(value, read)))
        self._reported.update(unread[: _MOST_FIELDS_REPORTED - len(self._reported)])
        return [
            Skipped(PASSED_OVER + (path if path in self._reported else "other fields")) for path in unread
        ]


def _is_unread(value: Any, read: str) -> bool:
    """Exports often hold a post's text twice, and one may be cut short or open with "RT @name:"."""
    if not is_prose(value) or value in read:
        return False
    return x.without_retweet_prefix(clean_text(unescaped(value[:200])))[:60].rstrip("….") not in read


def _one_by_one(record: Json, path: str) -> list[Json]:
    """Where the path leads through a list of objects: for each, the record with it alone in that list."""
    for key, rest in steps(record, path):
        value = record[key]
        if not rest or rest.partition(".")[0].isdecimal():
            continue
        if inner := (_one_by_one(value, rest) if isinstance(value, dict) else objects(value)):
            around = {name: each for name, each in record.items() if name not in generic.ID}
            return [around | each | {key: each} for each in inner]
    return []
