"""Writes an archive while everything goes on running."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path

from ...inputs import row_numbers
from ...schemas import SetupError
from ...schemas.base import now
from ...store.backends.inventory import LostError
from ...store.formats import VERDICT_FORMAT
from ...streams.resources import Resources
from ..integrity import lost_parts
from . import archive
from .archive import Header, Record
from .back_ends import back_end_of


def back_up(
    resources: Resources, path: Path, on_progress: Callable[[int], None] | None = None
) -> Counter[str]:
    """Returns the number of records of each part. `on_progress` is given the number so far."""
    archive.check_target(path)
    if not resources.search_connection and not resources.settings.home.is_dir():
        raise SetupError(f"There is nothing to back up: {resources.settings.home} does not exist.")
    if lost := lost_parts(resources):  # or a backup without it might replace the last one with it
        raise LostError.of(", ".join(lost))
    resources.store.count_verdicts()  # opening them brings both to the current format
    revision = resources.index.revision()
    cursors = list(_cursors(resources.settings.home))  # first, so that a restored source skips no post
    with back_end_of(resources).snapshot() as snapshot:
        header = Header(
            made_at=now(),
            encoding=snapshot.encoding,
            evidence_revision=revision if resources.index.revision() == revision else None,
            verdict_format=VERDICT_FORMAT,
            repositories=snapshot.repositories,
        )
        return archive.write(path, header, counted(chain(cursors, snapshot.records), on_progress))


def counted(records: Iterable[Record], on_progress: Callable[[int], None] | None) -> Iterator[Record]:
    for number, record in enumerate(records, 1):
        yield record
        if on_progress and not number % 1_000:
            on_progress(number)


def _cursors(home: Path) -> Iterator[Record]:
    """And the note of files that number their rows, which also says where reading has got to."""
    for path in [*sorted((home / archive.CURSORS).glob("*.json")), *home.glob(row_numbers.FILE_NAME)]:
        yield archive.CURSORS, {"name": path.name, "text": path.read_text("utf-8", "replace")}
