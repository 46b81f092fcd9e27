"""A table, wherever it stands: as rows of fact-checks or passages, as series, or else as sentences."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, tee
from typing import NamedTuple

from ...files import Fault, Line, Row, column_name, day_comes_first
from ...files.lines import Lines, whole_lines
from ...files.tables import DELIMITERS, HEADER_WITHIN_LINES, Header, find_header, split_row, table_rows
from ...schemas import BadRecordError
from ..statistics.series import Series
from . import columns
from .fields import passage
from .parts import Document, Found, Located, Table
from .rows import COLUMNS, DATE_COLUMNS, TEXT_COLUMNS, Caveat, has_ratings, rates_claims, row_evidence
from .series.layout import find_top, is_office_export, looks_like_figures
from .series.tables import not_a_table, table_series
from .table_text import sentences_of, with_one_heading_row

MAX_ROWS_AS_SENTENCES = 5_000
_ROWS_THAT_PROVE_DATE_ORDER = 2_000
_FEWEST_PERIODS = 3  # for a document's table to be a series too


class _TextTable(NamedTuple):
    header: Header
    fields: dict[str, str]  # by column
    sample: list[list[str]]


def file_table(
    head: Sequence[Line], lines: Lines, document: Document, *, is_certain: bool, location: str | None = None
) -> Located | None:
    """A CSV file or a sheet. None if it is no table, which only a file of another name can turn out to be."""
    if is_office_export(head):
        return _figures(head, lines, document, location)
    if text := _text_table(head, document):
        fields = list(text.fields.values())
        # A line of prose may hold a column's name between two commas.
        is_mostly_known = len(COLUMNS.intersection(fields)) > max(len(fields) / 2, 1)
        if is_certain or is_mostly_known or has_ratings(fields):
            return _rows(lines, text, document, location)
    elif is_certain:
        return _figures_or_sentences(head, lines, document, location)
    elif (top := find_top(head)) and looks_like_figures(top, head):
        return _figures(head, lines, document, location)
    return None


def rated_rows(table: Table, document: Document, location: str | None) -> Found:
    """The fact-checks of a document's table, if it lists claims and their ratings."""
    headings, *rows = with_one_heading_row(table).rows
    names = [column_name(heading[:100]) for heading in headings]
    fields = columns.fields_of(names, rows, document.choices.columns)
    if rates_claims(list(fields.values())):
        source = document.source() | {"title": None}
        for row in rows:
            cells = {fields[name]: cell for name, cell in zip(names, row, strict=True) if cell}
            blank = dict.fromkeys(fields.values(), "")
            known = {name: value for name, value in source.items() if value}
            yield from row_evidence(blank | known | cells, location=location)


def inner_table(table: Table, document: Document, location: str | None) -> Found:
    """Any other table of a document: its sentences and, if it runs over time, its series."""
    table = with_one_heading_row(table)
    headings, *rows = table.rows
    if columns.rating_column(rows) is not None:
        yield Caveat(f"left out a table that may rate claims: {columns.listed(headings)}. {columns.ADVICE}")
        return
    if myths := _claim_columns(table):
        yield Caveat(f"left out the column {headings[myths[0]]!r} of a table, since it may hold false claims")
        table = table._replace(rows=[["" if n in myths else c for n, c in enumerate(r)] for r in table.rows])
    if text := sentences_of(table):
        title = ": ".join(dict.fromkeys(filter(None, (document.title, table.caption))))
        yield passage(text=text, **document.source(location) | {"title": title})
    if len(rows) > 1 or len(headings) > _FEWEST_PERIODS:
        yield from _inner_series(table, document, location)


def _text_table(head: Sequence[Line], document: Document) -> _TextTable | None:
    named = document.choices.columns
    cells = (c for line in head for mark in DELIMITERS for c in split_row(line.text[:20_000], mark) or ())
    known = {name for name in {column_name(cell[:100]) for cell in cells} if columns.is_known(name, named)}
    if not (header := find_header(head, known)):
        return None
    below = (split_row(line.text, header.delimiter) for line in head if line.number > header.line)
    sample = [[cell.strip() for cell in row] for row in below if row]
    fields = columns.fields_of(header.columns, sample, named)
    # In a sheet, a title such as "Contents" stands alone over wider rows.
    is_title = len(header.columns) > 1 and not any(header.columns[1:]) and any(any(row[1:]) for row in sample)
    return _TextTable(header, fields, sample) if TEXT_COLUMNS & {*fields.values()} and not is_title else None


def _rows(lines: Lines, table: _TextTable, document: Document, location: str | None) -> Located:
    header, fields, sample = table
    columns.check_named(header.columns, document.choices.columns)
    if not has_ratings(list(fields.values())) and "label" not in fields:
        number = columns.rating_column(sample, ignoring=("true", "false"))
        if (
            number is not None
            and number < len(header.columns)
            and fields[header.columns[number]] not in COLUMNS
        ):
            name = header.columns[number]
            raise BadRecordError(
                f'the column {name!r} seems to hold ratings. If so, add --column "rating={name}"'
            )
    rows = (
        row._replace(cells={fields[name]: cell for name, cell in row.cells.items()})
        if isinstance(row, Row)
        else row
        for row in table_rows(whole_lines(lines), header)
    )
    first = list(islice(rows, _ROWS_THAT_PROVE_DATE_ORDER))
    day_first = day_comes_first(
        row.cells.get(name, "") for row in first if isinstance(row, Row) for name in DATE_COLUMNS
    )
    for row in chain(first, rows):
        if isinstance(row, Fault):
            yield row.line, BadRecordError(row.cause)
        elif row is not None:
            found = row_evidence(row.cells, day_first=day_first, location=location)
            yield from ((row.line, finding) for finding in found)


def _figures(head: Sequence[Line], lines: Lines, document: Document, location: str | None) -> Located:
    """Raises BadRecordError, before it gives anything, if this is no table of figures."""
    if not (top := find_top(head)):
        raise not_a_table()
    return table_series(lines, top, document.origin._replace(part=document.sheet, location=location))


def _figures_or_sentences(
    head: Sequence[Line], lines: Lines, document: Document, location: str | None
) -> Located:
    lines, again = tee(lines)
    try:
        found = _figures(head, lines, document, location)
        first = list(islice(found, 1))
    except BadRecordError as error:
        yield from ((None, each) for each in _sentences(head, again, document, location, error))
    else:
        del again
        yield from chain(first, found)


def _sentences(
    head: Sequence[Line], lines: Lines, document: Document, location: str | None, refusal: BadRecordError
) -> Found:
    if not (top := find_top(head)):
        raise refusal
    read = list(islice(filter(None, table_rows(whole_lines(lines), top.header)), MAX_ROWS_AS_SENTENCES + 1))
    rows = [list(row.cells.values()) for row in read if isinstance(row, Row)]
    titles = [cells[0] for cells in top.above if len(cells) == 1]
    table = with_one_heading_row(Table([top.headings, *rows], titles[0] if titles else ""))
    names = [column_name(heading) for heading in top.headings]
    columns.check_named(names, document.choices.columns)
    if len(read) > MAX_ROWS_AS_SENTENCES:
        raise refusal
    may_be_claims = has_ratings(names) or columns.rating_column(rows) is not None or _claim_columns(table)
    if may_be_claims or len(rows) < 2 or not (text := sentences_of(table)):
        raise BadRecordError(f"{refusal}. Its columns are {columns.listed(top.headings)}. {columns.ADVICE}")
    yield from (BadRecordError(f"line {row.line}: {row.cause}") for row in read if isinstance(row, Fault))
    title = table.caption or document.title or document.origin.stem.replace("_", " ")
    yield passage(text=text, **document.source(location or document.origin.file_name) | {"title": title})
    yield Caveat(
        "it has no column of claims or of periods, so its rows are taken as true and kept as passages. "
        'If they are claims, remove it, and add it with --column "claim=HEADING"'
    )


def _claim_columns(table: Table) -> list[int]:
    headings, *rows = table.rows
    return [
        number
        for number, heading in enumerate(headings)
        if columns.may_hold_claims(column_name(heading), [row[number] for row in rows if row[number]])
    ]


def _inner_series(table: Table, document: Document, location: str | None) -> Iterator[Series]:
    """Only from a table that reads as figures without a fault: its sentences are kept in any case."""
    rows = [*([title] for title in (table.caption, document.title) if title), *table.rows]
    quoted = ("\t".join('"' + cell.replace('"', '""') + '"' for cell in row) for row in rows)
    lines = [Line(number, text) for number, text in enumerate(quoted, 1)]
    try:
        found = [each for _, each in _figures(lines[:HEADER_WITHIN_LINES], iter(lines), document, location)]
    except BadRecordError:
        return
    if not any(isinstance(each, BadRecordError) for each in found):
        series = (each for each in found if isinstance(each, Series))
        yield from (each for each in series if max(map(len, each.figures.values())) >= _FEWEST_PERIODS)
