"""A table as sentences. Each names its cell's row and column, so that it can be read alone."""

import re
from collections.abc import Sequence
from itertools import pairwise

from .parts import Table

_FIGURE = re.compile(r"[^\w]{0,3}\d[\d,. ]*(?:%|[a-zA-Z]{0,2}| [a-z]+)\W{0,2}")
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_NO_VALUE = re.compile(r"\W*")
_MAX_HEADING_ROWS = 3


def is_figure(cell: str) -> bool:
    """A year is not: it is more often a heading."""
    return len(cell) < 30 and bool(_FIGURE.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def is_layout(rows: Sequence[Sequence[str]]) -> bool:
    """Whether it is only a frame around text."""
    return sum(map(any, rows)) < 2 or all(len(set(filter(None, row))) < 2 for row in rows)


def with_one_heading_row(table: Table) -> Table:
    """Title rows join the caption, and headings in tiers are joined. With no headings, the row is empty."""
    width = max(map(len, table.rows), default=0)
    rows = [[" ".join(cell.split()) for cell in row] + [""] * (width - len(row)) for row in table.rows]
    rows, captions = [row for row in rows if any(row)], [table.caption]
    while len(rows) > 2 and _is_band(rows[0]):
        captions.append(rows.pop(0)[0])
    depth = int(table.has_headings and bool(rows) and not _starts_with_data(rows))
    while 0 < depth < min(_MAX_HEADING_ROWS, len(rows) - 1) and _is_lower_tier(rows[depth - 1], rows[depth]):
        depth += 1
    headings = [" ".join(dict.fromkeys(row[n] for row in rows[:depth] if row[n])) for n in range(width)]
    return Table([headings, *rows[depth:]], ". ".join(each.rstrip(".") for each in captions if each))


def sentences_of(table: Table) -> str:
    """A paragraph for each row of a table that has one heading row."""
    headings, *rows = table.rows
    has_figures = [sum(is_figure(row[n]) for row in rows) * 2 > len(rows) for n in range(len(headings))]
    # The short cells before the first figures say what the row is about: a country and a year, say.
    labels = next((n for n in range(1, len(headings)) if has_figures[n]), 1)
    if any(len(cell) > 60 for row in rows for cell in row[1:labels]):
        labels = 1
    paragraphs, band = [], ""
    for row in rows:
        if _is_band(row):
            band = row[0][:200]
            continue
        about = [
            band,
            *(f"{name} {cell}".strip() for name, cell in zip(headings, row[:labels], strict=False) if cell),
        ]
        sentences = [
            f"{', '.join(filter(None, [*about, heading]))}: {cell}{'' if cell[-1] in '.!?' else '.'}"
            for heading, cell in zip(headings[labels:], row[labels:], strict=True)
            if not _NO_VALUE.fullmatch(cell)
        ]
        paragraphs.append(" ".join(sentences))
    return "\n\n".join(filter(None, paragraphs))


def _is_band(row: Sequence[str]) -> bool:
    """One text across the whole row: a title, or the heading of the rows below."""
    return bool(row[0]) and (len(set(row)) == 1 or (len(row) > 2 and not any(row[1:])))


def _starts_with_data(rows: Sequence[Sequence[str]]) -> bool:
    """As a list of names and values does."""
    return len(rows[0]) == 2 and bool(rows[0][0]) and is_figure(rows[0][1])


def _is_lower_tier(above: Sequence[str], row: Sequence[str]) -> bool:
    spans = any(left and left == right for left, right in pairwise(above))
    return (spans or row[0] in ("", above[0])) and not any(map(is_figure, row))
