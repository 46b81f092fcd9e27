"""What every format needs to make a Post: clean text, checked fields and lasting ids."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NamedTuple

from pydantic import ValidationError

from ...files import Fault, Line, as_id, safe_text, unescape
from ...files.lines import Lines
from ...schemas import BadRecordError, Post
from ...schemas.base import describe, digest
from ...schemas.posts import MAX_POST_CHARS

# Beats every edit, and is still exact in JavaScript.
DELETED_VERSION = 2**53 - 1

_TERMINAL_CODE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_ODD_SPACE = re.compile(r"[^\S \n]")
_ESCAPED_TWICE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+")

Json = dict[str, Any]


class Skipped(NamedTuple):
    """Something well formed that is not a post, such as a like."""

    kind: str


Items = Iterator[Post | Skipped | Fault | None]


@dataclass
class Input:
    """An open file or pipe, as each reader gets it."""

    name: str
    head: list[Line]  # its first lines that are not empty
    lines: Lines  # all of them, from the start
    date: datetime | None = None  # given by the user
    slow: bool = False  # the head was cut short because a pipe went quiet


def clean_text(text: str) -> str:
    """Without control codes, and spelled one way however the file was saved."""
    text = _TERMINAL_CODE.sub("", safe_text(text)).replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", _ODD_SPACE.sub(" ", _INVISIBLE.sub("", text))).strip()


def unescaped(text: str) -> str:
    """Undoes what exports leave in a text: HTML entities, and JSON escapes that were escaped again."""
    return unescape(_ESCAPED_TWICE.sub(lambda codes: codes[0].encode().decode("unicode_escape"), text))


def make_post(*, text: Any = "", **fields: Any) -> Post:
    """Raises BadRecordError. A field that is None takes its default."""
    if not isinstance(text, str):
        raise BadRecordError("the text must be a string")
    if len(text) > MAX_POST_CHARS:
        raise BadRecordError(f"the text has {len(text):,} characters; the limit is {MAX_POST_CHARS:,}")
    given = {name: value for name, value in fields.items() if value is not None}
    return validated(given | {"text": clean_text(text)})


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
