"""The evidence in files, folders and ZIP archives."""

import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from itertools import chain
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from ...files import Line, check_readable, safe_text
from ...files.lines import Lines, open_lines, split_lines
from ...files.source import CHUNK_BYTES, Chunks, DamagedError, display_name, read_chunks
from ...schemas import BadRecordError, Evidence, SetupError
from ..statistics.series import Series
from .contents import HTML, SUFFIXES, findings, suffix_of
from .office import is_office_file, office_findings
from .parts import Choices, Document, Located
from .rows import Caveat
from .series.source import Origin

_TABLE_NOTES = re.compile(
    r"Metadata_(?:Country|Indicator)_.*\.csv|.* - Metadata\.csv|.*_Metadata\.csv|.*\.metadata\.json",
    re.IGNORECASE,
)
_DUMP = re.compile(r"[a-z_]+wiki-.*\.xml(?:-p\d+p\d+)?(?:\.bz2|\.gz)?")
MAX_UNZIPPED_BYTES = 1 << 30
_MAX_NOTES_CHARS = 2_000_000
_HIDDEN = (".", "~$")  # the second is the lock that Office keeps beside an open file
_NO_CHOICES = Choices()


class Problem(NamedTuple):
    where: str
    cause: str
    rejected: bool = True  # otherwise only a caveat


def files_under(path: Path) -> tuple[list[Path], list[Problem]]:
    """A file itself or, in order, the files of a folder that may hold evidence; and what was passed over."""
    if not path.is_dir():
        return [path], []
    found: list[Path] = []
    others: list[Path] = []
    problems: list[Problem] = []
    for parent, folders, names in os.walk(
        path,
        onerror=lambda error: problems.append(Problem(error.filename, f"cannot be read: {error.strerror}")),
    ):
        # A browser keeps a saved page's adverts and frames in a folder beside it.
        resources = {f"{Path(name).stem}_files" for name in names if suffix_of(name) in HTML}
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in resources)
        for file in (Path(parent, name) for name in sorted(names) if not name.startswith(_HIDDEN)):
            (found if _may_hold_evidence(file.name) and file.is_file() else others).append(file)
    if others:
        cause = f"passed over {len(others):,} of its files, such as {others[0].name}: of another kind"
        problems.append(Problem(str(path), cause, rejected=False))
    if not found:
        problems.append(Problem(str(path), f"it has no files that end in {', '.join(sorted(SUFFIXES))}"))
    return found, problems


def _may_hold_evidence(name: str) -> bool:
    return suffix_of(name) in {*SUFFIXES, ".zip"} or bool(_DUMP.fullmatch(name))


def read_evidence(
    file: Path,
    *,
    root: Path | None = None,
    on_progress: Callable[[int], None] | None = None,
    choices: Choices = _NO_CHOICES,
) -> Iterator[Evidence | Series | Problem]:
    """What one file holds, streamed. A document's id is its path below `root`."""
    name, is_in_folder = display_name(file), bool(root and root != file)
    relative = file.relative_to(root) if root and is_in_folder else Path(Path(name).name)
    if file.suffix.lower() == ".zip":
        yield from _zipped(file, relative.as_posix(), choices)
    elif _describes_a_table(file.name, (each.name for each in file.parent.glob("*.metadata.json"))):
        if not is_in_folder:
            yield Problem(name, "it only describes a table, which is the file to add", rejected=False)
    else:

        def beside(other: str) -> str | None:
            return _text(open_lines(file.with_name(other))) if file.name else None

        origin = Origin(safe_text(Path(name).name), beside, choices.place)
        yield from _read(
            read_chunks(file, on_progress=on_progress), name, relative.as_posix(), origin, choices
        )


def _describes_a_table(name: str, neighbours: Iterator[str]) -> bool:
    is_owid_readme = name == "readme.md" and any(each.endswith(".metadata.json") for each in neighbours)
    return is_owid_readme or bool(_TABLE_NOTES.fullmatch(name))


def _zipped(file: Path, id_: str, choices: Choices) -> Iterator[Evidence | Series | Problem]:
    try:
        check_readable(file)
        archive = zipfile.ZipFile(file)
    except (SetupError, zipfile.BadZipFile, OSError, NotImplementedError, ValueError) as error:
        yield Problem(str(file), str(error).removeprefix(f"{file}: "))
        return
    with archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNZIPPED_BYTES:
            yield Problem(str(file), "it unpacks to more than 1 GB; unpack it and add the folder")
            return
        members = [
            path
            for path in map(PurePosixPath, sorted(archive.namelist()))
            if suffix_of(path.name) in SUFFIXES and not path.name.startswith(_HIDDEN)
        ]
        if not members:
            yield Problem(str(file), f"it has no files that end in {', '.join(sorted(SUFFIXES))}")
        for member in members:
            if _describes_a_table(member.name, (each.name for each in members)):
                continue

            def beside(other: str, folder: PurePosixPath = member.parent) -> str | None:
                path = folder / other
                return _text(split_lines(_unzipped(archive, path), other)) if path in members else None

            chunks, origin = _unzipped(archive, member), Origin(member.name, beside, choices.place)
            yield from _read(chunks, f"{file}/{member}", f"{id_}/{member}", origin, choices)


def _unzipped(archive: zipfile.ZipFile, member: PurePosixPath) -> Chunks:
    try:
        with archive.open(str(member)) as file:
            yield from iter(lambda: file.read(CHUNK_BYTES), b"")
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError) as error:
        raise DamagedError(f"it cannot be unpacked ({error})") from None


def _text(lines: Lines) -> str | None:
    """The start of a long one. None if it is missing or unreadable."""
    parts, size = [], 0
    try:
        for line in lines:
            if not isinstance(line, Line):
                return None
            parts.append(line.text + "\n" * line.ended)
            if (size := size + len(line.text)) > _MAX_NOTES_CHARS:
                break
    except SetupError:
        return None
    return "".join(parts)


def _read(
    chunks: Chunks, name: str, id_: str, origin: Origin, choices: Choices
) -> Iterator[Evidence | Series | Problem]:
    document = Document(safe_text(id_.removesuffix(".gz").removesuffix(".bz2")), origin, choices)
    is_empty = True
    try:
        for sheet, located in _sheets_or_whole(chunks, name, document):
            for line, finding in located:
                is_empty = False
                where = f"{name}, sheet {sheet}" if sheet else name
                where += (f", row {line}" if sheet else f":{line}") if line else ""
                if isinstance(finding, BadRecordError):
                    yield Problem(where, str(finding))
                elif isinstance(finding, Caveat):
                    yield Problem(where, finding.cause, rejected=False)
                else:
                    yield finding
    except (SetupError, BadRecordError, DamagedError) as error:
        yield Problem(name, str(error).removeprefix(name).removeprefix(":").strip())
    else:
        if is_empty:
            yield Problem(name, "it holds no passages or fact-checks", rejected=False)


def _sheets_or_whole(chunks: Chunks, name: str, document: Document) -> Iterator[tuple[str, Located]]:
    start = next(filter(None, chunks), b"")
    if is_office_file(start):
        yield from office_findings(chain([start], chunks), document)
    else:
        yield "", findings(split_lines(chain([start], chunks), name), document)
