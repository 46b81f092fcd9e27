"""What every format needs to make a Post: clean text, checked fields and lasting ids."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, NamedTuple

from pydantic import ValidationError

from ...files import Fault, Line, as_id, safe_text, unescape
from ...files.lines import Lines
from ...schemas import BadRecordError, Post
from ...schemas.base import describe, digest
from ...schemas.posts import MAX_FIELD_CHARS, MAX_POST_CHARS, Part
from ...text.normalise import with_few_marks
from .fields import Fields

# Beats every edit, and is still exact in JavaScript.
DELETED_VERSION = 2**53 - 1
SAMPLE_LINES = 300  # from which a format is recognised

_ROW_NUMBER = re.compile(r"post:(?:[^/]*/)?\D{0,12}\d{1,6}")
_TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_ODD_SPACE = re.compile(r"[^\S \n]")
_ESCAPED_TWICE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+")

Json = dict[str, Any]


class Skipped(NamedTuple):
    """Something well formed that is not a post, such as a like."""

    kind: str


Items = Iterator[Post | Skipped | Fault | None]


PASSED_OVER = "text in "  # begins the kind of a Skipped for words in a field that is not read


@dataclass
class Notes:
    """What the readers made of an input, for `inspect`."""

    formats: dict[str, None] = field(default_factory=dict)  # in order, from the outside in
    on_record: Callable[[Json, dict[str, list[str]]], None] | None = None  # gets the paths that were used


@dataclass
class Input:
    """An open file or pipe, as each reader gets it."""

    name: str
    head: list[Line]  # its first lines that are not empty
    lines: Lines  # all of them, from the start
    date: datetime | None = None  # given by the user
    columns: Fields = field(default_factory=dict)  # likewise
    notes: Notes = field(default_factory=Notes)
    slow: bool = False  # the head was cut short because a pipe went quiet


def clean_text(text: str) -> str:
    """Without control codes, and spelled one way however the file was saved."""
    text = without_terminal_codes(safe_text(text)).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", with_few_marks(_ODD_SPACE.sub(" ", _INVISIBLE.sub("", text)))).strip()


def without_terminal_codes(text: str) -> str:
    return _TERMINAL_CODE.sub("", text)


def unescaped(text: str) -> str:
    """Undoes what exports leave in a text: HTML entities, and JSON escapes that were escaped again."""
    return unescape(_ESCAPED_TWICE.sub(lambda codes: codes[0].encode().decode("unicode_escape"), text))


def make_post(*, text: Any = "", attachments: Iterable[Json | None] = (), **fields: Any) -> Post:
    """Raises BadRecordError. A field that is None takes its default."""
    given = {name: value for name, value in fields.items() if value is not None}
    given["text"] = _checked_text(text)
    if attached := [each for each in attachments if each and each["text"] not in given["text"]]:
        given["attachments"] = attached
    return validated(given)


def _checked_text(text: Any) -> str:
    if not isinstance(text, str):
        raise BadRecordError("the text must be a string")
    if len(text) > MAX_POST_CHARS:
        raise BadRecordError(f"the text has {len(text):,} characters; the limit is {MAX_POST_CHARS:,}")
    return clean_text(text)


def attachment(part: Part, *texts: Any, **origin: Any) -> Json | None:
    """For `make_post`: those of the texts that are strings, as paragraphs."""
    if not any(texts):
        return None
    text = _checked_text("\n\n".join(dict.fromkeys(each for each in texts if isinstance(each, str) and each)))
    return {"part": part, "text": text, **origin} if text else None


def quoting(read: Callable[[], Post]) -> Json | None:
    """A quoted post as an attachment. One that is hidden, deleted or broken does not cost the quoting one."""
    try:
        post = read()
    except BadRecordError:
        return None
    own = (each.text for each in post.attachments if each.part != "quote")
    origin = post.model_dump(include={"author", "author_id", "url", "posted_at"})
    return attachment("quote", post.text, *own, **origin)


def parent_words(text: Any) -> str | None:
    return clean_text(text[:MAX_FIELD_CHARS])[:MAX_FIELD_CHARS] or None if isinstance(text, str) else None


def as_post_of(source: str, post: Post) -> Post:
    return post.model_copy(update={"source": source, "key": f"{source}:{post.id}"})


def validated(fields: Json) -> Post:
    try:
        return Post.model_validate(fields)
    except ValidationError as error:
        raise BadRecordError(describe(error)) from None


def deletion(source: str, post_id: str, **fields: Any) -> Post:
    return make_post(source=source, id=post_id, event="delete", version=DELETED_VERSION, **fields)


def account_deletion(source: str, author_id: str, until: datetime | None) -> Post:
    """`until` is when an account that may come back went away. None is for good."""
    return deletion(source, author_id, author_id=author_id, whole_account=True, posted_at=until)


def is_row_number(post: Post) -> bool:
    """Whether its id is one that another file may well use too, such as 7 or row-7."""
    return bool(_ROW_NUMBER.fullmatch(post.key))


def required_id(value: Any, what: str) -> str:
    if (found := as_id(value)) is None:
        raise BadRecordError(f"the {what} has no id")
    return found


def content_id(*parts: object) -> str:
    """An id for a post that has none. Spacing, case and punctuation style make no difference to it."""
    return digest(*(" ".join(re.findall(r"\w+", clean_text(str(part or "")).casefold())) for part in parts))


def dig(value: Any, *path: str) -> Any:
    """`value[a][b]`, or None where anything on the way is missing or not an object."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def objects(value: Any) -> list[Json]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def first(record: Json, *keys: str) -> Any:
    """The value of the first of these keys that has one."""
    return next((record[key] for key in keys if record.get(key) not in (None, "")), None)
