"""What makes one record a word-for-word copy of another."""

from collections.abc import Callable, Hashable
from functools import cache
from operator import itemgetter
from typing import Any

from ..schemas import Claim, Post, Verdict

# Stages only hand these on. Every other field, and the day, is taken to bear on what they make of a record.
HANDED_ON = ("author", "author_id", "url", "posted_at", "offset", "turn", "received_at")
_IDS = ("id", "key", "post_id", "post_key", "post_version")


def contents_of(record: Post | Claim | Verdict) -> Hashable:
    """The same for copies. A verdict's are those of its claim."""
    return _fields_of(type(record))(vars(record)), record.posted_at and record.posted_at.date()


@cache
def _fields_of(kind: type[Post | Claim | Verdict]) -> Callable[[dict[str, Any]], Hashable]:
    names = (name for name in kind.model_fields if kind is not Verdict or name in Claim.model_fields)
    return itemgetter(*(name for name in names if name not in (*_IDS, *HANDED_ON)))
