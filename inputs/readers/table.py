"""CSV and TSV exports of posts, and transcripts with a row for each turn or caption."""

import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from ...files import Fault, Line, Row
from ...files.lines import look_ahead, whole_lines
from ...files.sheets import read_sheets
from ...files.source import Chunks
from ...files.tables import DELIMITERS, Header, find_header, split_row, table_rows
from ...schemas import BadRecordError, Post, SetupError
from . import generic, monitoring, records
from .building import PASSED_OVER, SAMPLE_LINES, Input, Items, Skipped, first, is_row_number, unescaped
from .cues import Cue, CueJoiner
from .fields import JOINED, field_name
from .labels import UNKNOWN
from .speech import Passages, parse_clock, without_directions

_HEADINGS = generic.HEADINGS | monitoring.HEADINGS | {"selftext", "subreddit"}
_WHISPER_COLUMNS = ("start", "end", "text")
_HEADING = re.compile(r"(?:[^\W\d][\w()/#%.-]*(?: [\w()/#%.:-]+){0,3})?(?<!\.)")
_ID_CELL = re.compile(r"[\w-]*\d[\w-]*")


def header_of(file: Input) -> Header | None:
    """None if the file is not a table. Raises SetupError for a table that has no column of text."""
    head, name = file.head, file.name
    chosen = [path for each in file.columns.values() for path in each[0].split(JOINED)]
    known = _HEADINGS.union(map(field_name, chosen))
    header = find_header(head, known)
    texts = {field_name(path) for each in file.columns.get("text", ()) for path in each.split(JOINED)}
    is_export = header and records.shape_of_row(dict.fromkeys(header.columns))
    if header and (is_export or _is_believable(header, head, texts)):
        if missing := [path for path in chosen if field_name(path) not in header.columns]:
            raise SetupError(f"{name} has no column {missing[0]!r}; found {_listed(header.columns)}")
        if not (texts or is_export) and set(generic.TEXT).isdisjoint(header.columns):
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
    if texts:
        raise SetupError(f"{name} has no column {file.columns['text'][0]!r}: no header was found.")
    return None


def read(file: Input) -> Items:
    head, header = file.head, header_of(file)
    assert header
    rows = table_rows(whole_lines(file.lines), header)
    columns = set(header.columns)
    if not file.columns and {"start", "end"} <= columns and columns.isdisjoint(generic.ID + generic.DATE):
        in_milliseconds = header.columns == _WHISPER_COLUMNS and header.delimiter == "\t"
        yield from _captions(rows, in_milliseconds)
        return
    shape = records.shape_of_row(dict.fromkeys(header.columns))
    sample = (row.cells for row in table_rows(iter(head), header) if isinstance(row, Row))
    dates = generic.Dates((cell for cells in sample for cell in _date_cells(cells, file)), file.date)
    reader = records.RecordReader(generic.Context(dates, file.columns), file.notes)
    columns |= set(file.columns)
    is_speech = columns.isdisjoint(generic.ID) and columns & set(generic.SPEAKER)
    turns = Passages("transcript") if is_speech else None
    for row in rows:
        if not isinstance(row, Row):
            yield row
            continue
        try:
            post, *passed_over = reader.row(row.cells, shape)
        except BadRecordError as error:
            # With its column names, since a row cannot be read again without them.
            yield Fault(row.line, str(error), json.dumps(row.cells, ensure_ascii=False).encode())
            continue
        if turns is None or not isinstance(post, Post):
            yield post
        else:
            kept = post.model_dump(
                include={"speaker", "offset", "posted_at", "author", "url", "place", "lang"}
            )
            yield from turns.posts(without_directions(post.text), **kept)
        yield from passed_over


def read_workbook(chunks: Chunks, file: Input) -> Items:
    """Each sheet that is a table of posts. The others are counted, unless there is no such sheet."""
    refusals, posts_sheets = [], 0
    for sheet in read_sheets(chunks, file.name):
        head, lines = yield from look_ahead(sheet.lines, SAMPLE_LINES)
        if not head:
            continue
        page = replace(file, name=f"{file.name}, sheet {sheet.name!r},", head=head, lines=lines)
        try:
            if not header_of(page):
                raise _no_text_column(page.name, head[0].text.split("\t"))
        except SetupError as error:
            refusals.append(error)
            yield Skipped(f"{PASSED_OVER}sheet {sheet.name}")
            continue
        for item in read(page):
            if isinstance(item, Fault):
                item = item._replace(cause=f"in sheet {sheet.name!r}, {item.cause}")
            elif posts_sheets and isinstance(item, Post) and is_row_number(item):
                item = item.model_copy(update={"key": f"post:{sheet.name}/{item.id}"})
            yield item
        posts_sheets += 1
    if refusals and not posts_sheets:
        raise refusals[0]


def _date_cells(cells: dict[str, str], file: Input) -> list[str]:
    names = (*map(field_name, file.columns.get("date", ())), *generic.DATE, "post_created", "creation_time")
    return [cells[name] for name in names if cells.get(name)][:1]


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
        is_named = not row.cells.keys().isdisjoint(generic.SPEAKER)
        speaker = first(row.cells, *generic.SPEAKER) or (UNKNOWN if is_named else None)
        yield from joiner.add(Cue(start, end, text, speaker))
    yield from joiner.finish()


def _seconds(cell: str, in_milliseconds: bool) -> float | None:
    seconds = parse_clock(cell)
    return seconds / 1000 if seconds and in_milliseconds and cell.isdigit() else seconds


def _is_believable(header: Header, head: Sequence[Line], chosen_texts: set[str]) -> bool:
    """A line of prose may well hold ", text," or ", date,"."""
    if chosen_texts & set(header.columns):
        return True
    at_top = header.line == head[0].number or head[0].text.lower().startswith("sep=")
    if len(header.columns) == 1:
        return at_top and header.columns[0] in generic.TEXT and header.columns[0] != "transcript"
    known = len(generic.HEADINGS.intersection(header.columns))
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
    advice = f"Name one with --column text=NAME; found {_listed(columns)}"
    return SetupError(f"{name} is a table with no column of text. {advice}")


def _listed(columns: Sequence[str]) -> str:
    return ", ".join(repr(column[:40]) for column in columns[:20])
