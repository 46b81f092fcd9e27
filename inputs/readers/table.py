"""CSV and TSV exports of posts, and transcripts with a row for each turn or caption."""

import json
import re
from collections.abc import Iterator, Sequence

from ...files import Fault, Line, Row
from ...files.lines import whole_lines
from ...files.tables import DELIMITERS, Header, find_header, split_row, table_rows
from ...schemas import BadRecordError, Post, SetupError
from . import generic
from .building import Input, Items, first, unescaped
from .cues import Cue, CueJoiner
from .speech import Passages, parse_clock, without_directions

_WHISPER_COLUMNS = ("start", "end", "text")
_HEADING = re.compile(r"(?:[^\W\d][\w()/#%.-]*(?: [\w()/#%.:-]+){0,3})?(?<!\.)")
_ID_CELL = re.compile(r"[\w-]*\d[\w-]*")


def header_of(file: Input) -> Header | None:
    """None if the file is not a table. Raises SetupError for a table that has no column of text."""
    head, name = file.head, file.name
    header = find_header(head, generic.FIELDS)
    if header and _is_believable(header, head):
        if set(generic.TEXT).isdisjoint(header.columns):
            raise _no_text_column(name, header.columns)
        return header
    for delimiter in DELIMITERS:
        cells = split_row(head[0].text, delimiter) or []
        if len(cells) < 2 or len(head) < 2 or not _rows_agree(head, head[0].number, delimiter, len(cells)):
            continue
        if len(cells) == 2 and all(_has_id_first(line.text, delimiter) for line in head):
            return Header(0, delimiter, ("id", "text"))
        if (
            all(_HEADING.fullmatch(cell.strip()[:100]) for cell in cells)
            and f"{delimiter} " not in head[0].text
        ):
            raise _no_text_column(name, cells)
    return None


def read(file: Input) -> Items:
    head, header = file.head, header_of(file)
    assert header
    rows = table_rows(whole_lines(file.lines), header)
    columns = set(header.columns)
    if {"start", "end"} <= columns and columns.isdisjoint(generic.ID + generic.DATE):
        in_milliseconds = header.columns == _WHISPER_COLUMNS and header.delimiter == "\t"
        yield from _captions(rows, in_milliseconds)
        return
    sample = (row for row in table_rows(iter(head), header) if isinstance(row, Row))
    dates = generic.Dates((generic.date_of(row.cells) for row in sample), file.date)
    turns = (
        Passages("transcript") if columns.isdisjoint(generic.ID) and columns & set(generic.SPEAKER) else None
    )
    for row in rows:
        if not isinstance(row, Row):
            yield row
            continue
        try:
            post = generic.post(row.cells, dates)
        except BadRecordError as error:
            # With its column names, since a row cannot be read again without them.
            yield Fault(row.line, str(error), json.dumps(row.cells, ensure_ascii=False).encode())
            continue
        if turns is None:
            yield post
            continue
        kept = post.model_dump(include={"speaker", "offset", "posted_at", "author", "url", "place", "lang"})
        yield from turns.posts(without_directions(post.text), **kept)


def _captions(rows: Iterator[Row | Fault | None], in_milliseconds: bool) -> Iterator[Post | Fault | None]:
    joiner = CueJoiner()
    for row in rows:
        if row is None:
            yield from joiner.idle()
        if not isinstance(row, Row):
            yield row
            continue
        start, end = (_seconds(row.cells[side], in_milliseconds) for side in ("start", "end"))
        text = unescaped(first(row.cells, *generic.TEXT) or "")
        yield from joiner.add(Cue(start, end, text, first(row.cells, *generic.SPEAKER)))
    yield from joiner.finish()


def _seconds(cell: str, in_milliseconds: bool) -> float | None:
    seconds = parse_clock(cell)
    return seconds / 1000 if seconds and in_milliseconds and cell.isdigit() else seconds


def _is_believable(header: Header, head: Sequence[Line]) -> bool:
    """A line of prose may well hold ", text," or ", date,"."""
    at_top = header.line == head[0].number or head[0].text.lower().startswith("sep=")
    if len(header.columns) == 1:
        return at_top and header.columns[0] in generic.TEXT and header.columns[0] != "transcript"
    known = len(generic.FIELDS.intersection(header.columns))
    if known >= 2 and (known > len(header.columns) / 2 or (at_top and ", " not in head[0].text)):
        return True
    has_text = not set(generic.TEXT).isdisjoint(header.columns)
    has_rows = head[-1].number > header.line
    agree = _rows_agree(head, header.line, header.delimiter, len(header.columns))
    return (has_text or known >= 2) and has_rows and agree


def _rows_agree(head: Sequence[Line], after: int, delimiter: str, width: int) -> bool:
    rows = [row for row in table_rows(iter(head), Header(after, delimiter, ("",) * width)) if row]
    fitting = sum(isinstance(row, Row) and len(split_row(row.text, delimiter) or ()) == width for row in rows)
    return fitting >= 0.7 * len(rows)


def _has_id_first(text: str, delimiter: str) -> bool:
    cell, _, rest = text.partition(delimiter)
    return bool(_ID_CELL.fullmatch(cell[:100])) and not re.match(r" |\d{3}\b", rest)  # not 1,000 people


def _no_text_column(name: str, columns: Sequence[str]) -> SetupError:
    found = ", ".join(repr(column[:40]) for column in columns[:20])
    return SetupError(f"{name} is a table with no column of text. Name one of them `text`; found {found}")
