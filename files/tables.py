"""Rows of CSV and TSV files as spreadsheets and scripts write them.

The csv module cannot go back after a quote that never closes, and so loses every row that follows it.
"""

import re
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from .lines import MAX_LINE_CHARS, Fault, Line, Lines

DELIMITERS = "\t,;|"
HEADER_WITHIN_LINES = 30
MAX_ROW_LINES = 2_000
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*', re.IGNORECASE)
_WORD_BREAK = re.compile(r"(?<=[a-z])(?=[A-Z][a-z]|ID\b|URL\b)|[\W_]+")


class Header(NamedTuple):
    line: int
    delimiter: str
    columns: tuple[str, ...]


class Row(NamedTuple):
    line: int
    cells: dict[str, str]  # by `column_name`, trimmed; a missing cell is ""
    text: str  # as it was written

    def fault(self, cause: str) -> Fault:
        return Fault(self.line, cause, self.text.encode())


def column_name(heading: str) -> str:
    """`Full Text`, `full-text` and `fullText` are all `full_text`."""
    return _WORD_BREAK.sub("_", heading).strip("_").lower()


def find_header(head: Sequence[Line], known: Collection[str]) -> Header | None:
    """The first of these lines with the most `known` columns, if any has one."""
    declared = _SEPARATOR_LINE.fullmatch(head[0].text) if head else None
    best, best_rank = None, (0, 0)
    for line in head[:HEADER_WITHIN_LINES]:
        for delimiter in declared[1] if declared else DELIMITERS:
            columns = tuple(map(column_name, split_row(line.text[:20_000], delimiter) or ()))
            rank = (len(set(columns).intersection(known)), len(columns))
            if rank[0] > best_rank[0] or (best and best.line == line.number and rank > best_rank):
                best, best_rank = Header(line.number, delimiter, columns), rank
    return best


def table_rows(lines: Lines, header: Header) -> Iterator[Row | Fault | None]:
    """The rows below `header`, from whole lines that are already open. Passes on None."""
    # With one column, a comma is part of the text.
    delimiter = header.delimiter if len(header.columns) > 1 else "\0"
    width = len(header.columns)
    for record in _records(lines, header.line, delimiter, width):
        if not isinstance(record, tuple) or isinstance(record, Fault):
            yield record
            continue
        number, cells, text = record
        cells = [cell.strip() for cell in cells]
        if not any(cells) or text.strip() == "```" or _repeats(cells, header):
            continue
        if any(cells[width:]):
            cause = f"the row has {len(cells)} cells but the header has {width}; quote cells that hold"
            yield Fault(number, f"{cause} {delimiter!r}", text.encode())
            continue
        cells += [""] * (width - len(cells))
        named = reversed(list(zip(header.columns, cells, strict=False)))  # of two alike, the first counts
        yield Row(number, dict(reversed(dict(named).items())), text)


def split_row(text: str, delimiter: str) -> list[str] | None:
    """The cells of one row, or None if a quoted cell is still open at its end."""
    if '"' not in text:
        return text.split(delimiter)
    quoted_cell = _quoted_cell(delimiter)
    cells, position = [], 0
    while position <= len(text):
        quoted = quoted_cell.match(text, position)
        if quoted and quoted["end"] is not None:
            cells.append(quoted["content"].replace('""', '"'))
            position = quoted.end() + 1
            continue
        if quoted and quoted.end("content") == len(text):
            return None
        end = text.find(delimiter, position)  # any quotes are part of the text, as in: "Yes," she said
        end = len(text) if end < 0 else end
        cells.append(text[position:end])
        position = end + 1
    return cells


@cache
def _quoted_cell(delimiter: str) -> re.Pattern[str]:
    return re.compile(rf' *=?"(?P<content>(?:[^"]++|"")*+)(?P<end>" *(?={re.escape(delimiter)}|\Z))?')


def _repeats(cells: list[str], header: Header) -> bool:
    return all(column_name(cell[:200]) == name for cell, name in zip(cells, header.columns, strict=False))


def _records(
    lines: Iterable[Line | Fault | None], after: int, delimiter: str, width: int
) -> Iterator[tuple[int, list[str], str] | Fault | None]:
    source = iter(lines)
    again: deque[Line] = deque()
    held: list[Line] = []  # the lines of a row whose quoted cell is still open
    size = 0
    while True:
        line = again.popleft() if again else next(source, False)
        if line is None or isinstance(line, Fault):
            yield line
            continue
        if isinstance(line, Line):
            if line.number <= after:
                continue
            if not held and (cells := split_row(line.text, delimiter)) is not None:
                yield line.number, cells, line.text
                continue
            held.append(line)
            size += len(line.text)
            state = "open" if len(held) == 1 else _quote_after(line.text, delimiter)
            if state == "open" and len(held) < MAX_ROW_LINES and size <= MAX_LINE_CHARS:
                continue
            text = "\n".join(part.text for part in held)
            cells = split_row(text, delimiter) if state == "closed" else None
            if cells and not any(cells[width:]):
                yield held[0].number, cells, text
                held, size = [], 0
                continue
        elif not held:
            return
        first, *others = held
        again.extendleft(reversed(others))
        held, size = [], 0
        if delimiter == "\t" and first.text.count("\t") + 1 == width:
            yield first.number, first.text.split("\t"), first.text  # many TSV files use no quoting at all
        else:
            yield Fault(first.number, "a quote opens a cell and is never closed", first.original)


def _quote_after(text: str, delimiter: str) -> str:
    """What this line does to a quoted cell that was open before it: open, closed or broken."""
    cell = _quoted_cell(delimiter).match('"' + text)
    if cell and cell["end"] is None:
        return "open" if cell.end("content") > len(text) else "broken"
    return "open" if split_row('"' + text, delimiter) is None else "closed"
