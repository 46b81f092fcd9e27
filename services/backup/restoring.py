"""Reads an archive into a place apart, which replaces what is there only when it is whole."""

import base64
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from ...evidence.index import Entry
from ...evidence.statistics.series import Series
from ...inputs import row_numbers
from ...schemas import DeadLetter, Evidence, SetupError
from ...store.backends.migrations import Json, steps
from ...store.formats import VERDICT_FORMAT, VERDICT_MIGRATIONS, migrated_verdicts
from ...streams.resources import Resources
from ...streams.settings import Settings
from ...streams.upkeep.rechecking import Rechecking
from ..integrity import lost_parts
from . import archive
from .archive import Half, Header, Record
from .back_ends import back_end_of
from .saving import counted

_BATCH = 2_000
_CURSOR_NAME = re.compile(r"[\w-]+\.json")


def restore(
    settings: Settings,
    path: Path,
    *,
    halves: Collection[Half] = ("evidence", "store"),
    replace: bool = False,
    on_progress: Callable[[int], None] | None = None,
) -> Counter[str]:
    """Returns the number of records of each part. Stop the processes that use these settings first."""
    header = archive.read_header(path)
    if header.verdict_format > VERDICT_FORMAT and "store" in halves:
        raise SetupError(f"{path} was made by a later claimstream. Upgrade this one.")
    counts: Counter[str] = Counter()
    cursors: dict[str, str] = {}
    with Resources(settings) as resources:
        back_end = back_end_of(resources)
        if not replace and (held := [half for half in halves if back_end.holds(half)]):
            raise SetupError(
                f"There is data in the {' and the '.join(held)} already. To lose it, pass --replace. "
                "Otherwise choose another home or search_prefix, or restore one half with --only."
            )
        with back_end.staging(halves) as staged:
            _make_empty(staged, header, halves)
            records = (each for each in archive.read_records(path) if archive.half_of(each[0]) in halves)
            try:
                for part, batch in _batches(counted(records, on_progress)):
                    counts[part] += len(batch)
                    if part == archive.CURSORS:
                        cursors |= dict(map(_cursor, batch))
                    else:
                        _load(staged, header, part, batch)
            except (ValueError, LookupError, TypeError, zlib.error) as error:
                raise archive.damaged(path, f"{type(error).__name__}: {error}") from None
    if "store" in halves:
        _write_cursors(settings.home, cursors)
    with Resources(settings) as restored:
        if not lost_parts(restored):
            Rechecking(restored).follow_restored_index(
                header.evidence_revision if "evidence" in halves else None
            )
    return counts


def _make_empty(staged: Resources, header: Header, halves: Collection[Half]) -> None:
    if "evidence" in halves:
        staged.index.revision()
        if header.encoding:
            staged.index.use_encoder(*header.encoding)
    if "store" in halves:
        staged.store.count_verdicts()


def _batches(records: Iterable[Record]) -> Iterator[tuple[str, list[Json]]]:
    waiting: dict[str, list[Json]] = defaultdict(list)
    for part, record in records:
        waiting[part].append(record)
        if len(waiting[part]) >= (1 if part == archive.SERIES else _BATCH):
            yield part, waiting.pop(part)
    yield from waiting.items()


def _load(staged: Resources, header: Header, part: str, records: Sequence[Json]) -> None:
    match part:
        case archive.ENTRIES:
            staged.index.put([_entry(each) for each in records])
        case archive.SERIES:
            for each in records:
                staged.index.series.put(Series.unpacked(base64.b64decode(each["packed"])))
        case archive.VERDICTS:
            due = steps(VERDICT_MIGRATIONS, header.verdict_format, VERDICT_FORMAT, "The backup")
            staged.store.put_verdicts([new for each in records for new in migrated_verdicts(due, each)])
        case archive.DEAD_LETTERS:
            staged.store.put_dead_letters([DeadLetter.model_validate(each) for each in records])
        case archive.TOMBSTONES | archive.RECEIPTS | archive.REMOVALS:
            back_end_of(staged).load(part, records)
        case _:
            back_end_of(staged).load_repository(part, header.repositories[part], records)


def _entry(saved: Json) -> Entry:
    vector = np.frombuffer(base64.b64decode(saved["vector"]), "<f4")
    return Entry(saved["key"], saved["collection"], Evidence.model_validate(saved["evidence"]), vector)


def _cursor(saved: Json) -> tuple[str, str]:
    if saved["name"] != row_numbers.FILE_NAME and not _CURSOR_NAME.fullmatch(saved["name"]):
        raise ValueError(f"{saved['name']!r} is not the name of a cursor")
    return saved["name"], str(saved["text"])


def _write_cursors(home: Path, cursors: dict[str, str]) -> None:
    for name, text in cursors.items():
        folder = home if name == row_numbers.FILE_NAME else home / archive.CURSORS
        folder.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
