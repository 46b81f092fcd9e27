"""Gzipped lines of JSON: a header, `[part, record]` for each record in any order, and the counts."""

import gzip
import json
import os
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from ...schemas import SetupError
from ...schemas.base import Timestamp, Value
from ...store.backends.migrations import Json

FORMAT = 1
_START = b'{"claimstream_backup":'
_MAX_LINE_BYTES = 2**28

Half = Literal["evidence", "store"]
Record = tuple[str, Json]  # with its part

ENTRIES, SERIES, REMOVALS = "evidence", "series", "evidence-removals"
VERDICTS, TOMBSTONES, RECEIPTS, DEAD_LETTERS = "verdicts", "floors", "receipts", "dead-letters"
CURSORS = "cursors"
EVIDENCE_PARTS = (ENTRIES, SERIES, REMOVALS)
OWN_PARTS = (
    *EVIDENCE_PARTS,
    VERDICTS,
    TOMBSTONES,
    RECEIPTS,
    DEAD_LETTERS,
    CURSORS,
)  # others are repositories


class Header(Value):
    claimstream_backup: int = FORMAT
    made_at: Timestamp
    encoding: tuple[str, int] | None
    evidence_revision: str | None  # None if it was changing
    verdict_format: int
    repositories: dict[Annotated[str, Field(pattern=r"^[a-z0-9][a-z0-9_.-]*$")], int]  # each one's format


def half_of(part: str) -> Half:
    return "evidence" if part in EVIDENCE_PARTS else "store"


def check_target(path: Path) -> None:
    """An earlier backup may be replaced, and nothing else."""
    if path.is_dir():
        raise SetupError(f"{path} is a folder. Name the file to write, such as {path / 'desk.backup.gz'}.")
    if not path.parent.is_dir():
        raise SetupError(f"There is no folder {path.parent}.")
    if path.exists() and not (path.is_file() and (_is_archive(path) or not path.stat().st_size)):
        raise SetupError(f"{path} exists and is not a backup. Choose another name.")


def write(path: Path, header: Header, records: Iterable[Record]) -> Counter[str]:
    """It appears whole or not at all, and only its owner may read it."""
    counts: Counter[str] = Counter()
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.", suffix=".partial")
    try:
        with os.fdopen(handle, "wb") as file:
            with gzip.GzipFile("", "wb", 1, file) as packed:
                packed.write(header.model_dump_json().encode() + b"\n")
                for record in records:
                    packed.write(_line(record))
                    counts[record[0]] += 1
                packed.write(_line({"counts": counts}))
            file.flush()
            os.fsync(file.fileno())
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    return counts


def read_header(path: Path) -> Header:
    if not _is_archive(path):
        raise SetupError(f"{path} is not an archive that `claimstream backup` made.")
    header = next(_values(path))
    assert isinstance(header, dict)
    if isinstance(found := header["claimstream_backup"], int) and found > FORMAT:
        raise SetupError(f"{path} has format {found}, and this claimstream reads up to {FORMAT}. Upgrade it.")
    try:
        return Header.model_validate(header)
    except ValueError as error:
        raise damaged(path, error) from None


def read_records(path: Path) -> Iterator[Record]:
    """An archive that is cut short or altered raises at its end."""
    values, ending = _values(path), None
    counts: Counter[str] = Counter()
    next(values)
    for ending in values:
        match ending:
            case [str(part), dict(record)]:
                counts[part] += 1
                yield part, record
    if ending != {"counts": counts}:
        raise damaged(path, "records are missing")


def damaged(path: Path, cause: object) -> SetupError:
    return SetupError(f"{path} is damaged or cut short, and nothing was restored: {str(cause)[:300]}")


def _is_archive(path: Path) -> bool:
    try:
        with gzip.open(path) as file:
            return file.read(len(_START)) == _START
    except (gzip.BadGzipFile, EOFError, zlib.error):
        return False


def _values(path: Path) -> Iterator[object]:
    try:
        with gzip.open(path) as file:
            while line := file.readline(_MAX_LINE_BYTES):
                yield json.loads(line)
    except (gzip.BadGzipFile, EOFError, zlib.error, ValueError) as error:
        raise damaged(path, error) from None


def _line(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"
