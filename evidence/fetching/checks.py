"""What holds for every fact-check that is fetched, from whatever source."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from ...schemas import Evidence
from ...text.languages import language_of
from ..adding import Item
from ..importers import Problem
from ..index import EvidenceIndex

_BATCH = 256


def is_in_use(check: Evidence, languages: Sequence[str]) -> bool:
    """By its words, since the markup's own language is often missing or a template's default."""
    return language_of(f"{check.text}\n{check.title}", None, languages) is not None


def in_languages(items: Iterable[Item], languages: Sequence[str], where: str) -> Iterator[Item]:
    left_out = 0
    for item in items:
        if isinstance(item, Evidence) and not is_in_use(item, languages):
            left_out += 1
        else:
            yield item
    if left_out:
        cause = (
            f"left out {left_out:,} in other languages than {', '.join(languages)}; see the setting languages"
        )
        yield Problem(where, cause, rejected=False)


def held_nowhere_else(items: Iterable[Item], index: EvidenceIndex, collection: str) -> Iterator[Item]:
    """A fetched copy must not replace the desk's own, nor two sources each other's at every refresh."""
    pending = iter(items)
    while batch := list(islice(pending, _BATCH)):
        ids = [item.id for item in batch if isinstance(item, Evidence)]
        held = (
            {entry.evidence.id for entry in index.with_ids(ids) if entry.collection != collection}
            if ids
            else ()
        )
        yield from (item for item in batch if not (isinstance(item, Evidence) and item.id in held))
