"""A PDF page's words, which have only positions, as lines, paragraphs and tables."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from statistics import median_low
from typing import Any, NamedTuple

from ...files import column_name
from ...schemas import BadRecordError
from .columns import fields_of
from .parts import Table
from .rows import rates_claims
from .table_text import is_figure, is_layout

_LABEL = re.compile(r"[A-Z][\w ]{1,20}:")
_NO_GLYPH = re.compile(r"\(cid:\d+\)|\0")


class Span(NamedTuple):
    """Words with no wide gap between them."""

    text: str
    left: float
    right: float


class TextLine(NamedTuple):
    spans: list[Span]
    top: float
    size: float

    @property
    def text(self) -> str:
        return " ".join(span.text for span in self.spans)

    @property
    def width(self) -> float:
        return self.spans[-1].right - self.spans[0].left


class Page(NamedTuple):
    lines: list[TextLine]  # outside the ruled tables, in the order in which they were written
    tables: list[Table]  # the ruled ones
    height: float
    has_images: bool


def read_page(page: Any) -> Page:
    """From a page of pdfplumber's, which is then closed."""
    found = ((table.bbox, _grid(table)) for table in page.find_tables())
    ruled = [(box, rows) for box, rows in found if not is_layout(rows)]
    words = page.extract_words(use_text_flow=True, x_tolerance_ratio=0.15, extra_attrs=["size"])
    lines = _lines([word for word in words if not any(_is_in(word, box) for box, _ in ruled)])
    tables = [
        Table(rows, _caption([line for line in lines if line.top < box[1]], box[1])) for box, rows in ruled
    ]
    read = Page(lines, tables, page.height, bool(page.images))
    page.close()
    return read


def body_size(lines: Sequence[TextLine]) -> float:
    letters = Counter[float]()
    for line in lines:
        letters[line.size] += len(line.text)
    return max(letters, key=letters.__getitem__, default=0)


def paragraphs_and_tables(page: Page) -> tuple[str, list[Table]]:
    """In the text, a NUL follows each hyphen that ended a line."""
    prose, tables = list[TextLine](), list(page.tables)
    for is_spaced, group in groupby(page.lines, lambda line: len(line.spans) > 1):
        lines = list(group)
        rows = _aligned(lines) if is_spaced else None
        if is_spaced:
            _refuse_broken_claims(lines[0], rows)
        if rows:
            tables.append(Table(rows, _caption(prose, lines[0].top)))
        else:
            prose += lines
    steps = [round(b.top - a.top) for a, b in pairwise(prose) if b.top > a.top and a.size == b.size]
    step = median_low(steps) if steps else 0
    pieces = [line.text for line in prose[:1]]
    for number, (above, line) in enumerate(pairwise(prose)):
        width = max(each.width for each in prose[max(number - 3, 0) : number + 4])
        pieces += [_joint(above, line, step, width), line.text]
    return "".join(pieces), tables


def _refuse_broken_claims(first: TextLine, rows: Sequence[Sequence[str]] | None) -> None:
    """With no rules, nothing shows where a claim of several lines ends, and half a claim is another claim."""
    names = [column_name(span.text) for span in first.spans]
    fields = list(fields_of(names, [["a whole claim"] * len(names)], {}).values())
    if rates_claims(fields):
        claims = [max(row, key=len) for row in (rows or [])[1:]]
        if not claims or not all(claim[0].isupper() and claim[-1] in '.!"”' for claim in claims):
            raise BadRecordError("its table of claims has no rules to tell its rows apart; add it as a sheet")


def _joint(above: TextLine, line: TextLine, usual_step: float, full_width: float) -> str:
    if above.text[-1] == "-" and above.text[-2:-1].isalnum():
        return "\0"
    if above.size != line.size or _LABEL.match(line.text):
        return "\n\n"
    is_apart = line.top - above.top > min(1.25 * usual_step, 2.2 * line.size)
    return "\n\n" if (is_apart or above.width < 0.6 * full_width) and not line.text[0].islower() else " "


def _lines(words: Sequence[dict[str, Any]]) -> list[TextLine]:
    lines: list[TextLine] = []
    for word in words:
        span, size = Span(_NO_GLYPH.sub("", word["text"]), word["x0"], word["x1"]), round(word["size"], 1)
        if not (span.text and word["upright"]):
            continue
        line = lines[-1] if lines else None
        if not line or abs(word["top"] - line.top) > 0.6 * line.size or span.right < line.spans[-1].left:
            lines.append(TextLine([span], word["top"], size))
            continue
        last = line.spans[-1]
        gap = span.left - last.right
        is_raised = size < 0.85 * line.size and word["bottom"] < line.top + 0.8 * line.size
        if gap > line.size:
            line.spans.append(span)
        else:
            # A footnote's mark, or a power, must not become the last digit of a figure.
            text = f"[{span.text}]" if is_raised and span.text[0].isdigit() else span.text
            line.spans[-1] = Span(last.text + " " * (gap > 0.1 * size) + text, last.left, span.right)
    return lines


def _aligned(lines: Sequence[TextLine]) -> list[list[str]] | None:
    """The rows of a table with no rules, if these lines' spans stand in columns of figures or names."""
    columns: list[tuple[float, float]] = []
    for span in sorted((span for line in lines for span in line.spans), key=lambda span: span.left):
        if columns and span.left <= columns[-1][1]:
            columns[-1] = (columns[-1][0], max(columns[-1][1], span.right))
        else:
            columns.append((span.left, span.right))
    rows = [
        [" ".join(span.text for span in line.spans if left <= span.left <= right) for left, right in columns]
        for line in lines
    ]
    with_figures = sum(any(map(is_figure, row[1:])) for row in rows)
    is_whole = all(sum(map(bool, row)) == len(line.spans) for row, line in zip(rows, lines, strict=True))
    # Two columns of prose, and a numbered list, have long lines to the right.
    has_names = any(all(len(row[x].split()) <= 3 for row in rows) for x in range(1, len(columns)))
    is_list = len(columns) == 2 and all(len(row[0]) < 4 for row in rows)
    is_table = with_figures * 2 >= len(rows) or (has_names and not is_list)
    return rows if len(rows) > 1 and is_whole and is_table else None


def _grid(table: Any) -> list[list[str]]:
    lefts, tops = (sorted({cell[side] for cell in table.cells}) for side in (0, 1))
    grid = [[""] * len(lefts) for _ in tops]
    for row, texts in zip(table.rows, table.extract(x_tolerance_ratio=0.15), strict=True):
        for box, text in zip(row.cells, texts, strict=True):
            across = [x for x, left in enumerate(lefts) if box and box[0] <= left < box[2]]
            for y in (y for y, top in enumerate(tops) if box and box[1] <= top < box[3]):
                for x in across:
                    grid[y][x] = _NO_GLYPH.sub("", text or "")
    return grid


def _is_in(word: dict[str, Any], box: Sequence[float]) -> bool:
    x, y = (word["x0"] + word["x1"]) / 2, (word["top"] + word["bottom"]) / 2
    return bool(box[0] <= x <= box[2] and box[1] <= y <= box[3])


def _caption(above: Sequence[TextLine], top: float) -> str:
    """The line just above a table, unless it ends a sentence."""
    line = max((line for line in above if line.top < top), key=lambda line: line.top, default=None)
    is_near = line and top - line.top < 5 * line.size
    return line.text if line and is_near and line.text[0].isupper() and line.text[-1] != "." else ""
