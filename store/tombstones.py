"""Tombstones keep what was deleted or edited away from coming back.

A post's holds its lowest version that may stand. An account's holds the time before which its posts are gone.
"""

from collections.abc import Iterable, Mapping
from datetime import timedelta

from ..schemas import DeadLetter, Retraction, Verdict
from .times import MICROSECOND, microseconds

DELETED = 2**62  # above every version that a post can have, and every time
_CLOCK_SKEW = timedelta(minutes=2)  # a post's time comes from its author's clock

Tombstones = Mapping[str, int]


def tombstones_of(retractions: Iterable[Retraction]) -> dict[str, int]:
    tombstones: dict[str, int] = {}
    for each in retractions:
        if each.whole_account and each.until:
            tombstone = microseconds(each.until) + _CLOCK_SKEW // MICROSECOND
        else:
            tombstone = DELETED if each.deleted else each.post_version
        tombstones[each.post_key] = max(tombstone, tombstones.get(each.post_key, 0))
    return tombstones


def keys_of(records: Iterable[Verdict | DeadLetter]) -> list[str]:
    return list({key for record in records for key in (record.post_key, record.account_key) if key})


def went_with_account(record: Verdict | DeadLetter, tombstones: Tombstones) -> bool:
    if not (tombstone := tombstones.get(record.account_key or "")):
        return False
    posted = (record.posted_at or record.seen_at) if isinstance(record, Verdict) else record.at
    return microseconds(posted) < tombstone


def is_withdrawn(record: Verdict | DeadLetter, tombstones: Tombstones) -> bool:
    version = record.post_version if isinstance(record, Verdict) else DELETED - 1
    return version < tombstones.get(record.post_key or "", 0) or went_with_account(record, tombstones)
