"""The tables of a web page."""

from selectolax.lexbor import LexborNode

from ...files import html_to_text
from ...schemas import BadRecordError
from .parts import Table
from .table_text import is_layout

MAX_CELLS = 500_000
_MAX_SPAN = 100
_LONGEST_CELL = 1_500  # a longer one holds the page's own text


def take_tables(content: LexborNode) -> list[Table]:
    """Removes the tables of data from the page. Those that only lay it out stay."""
    tables, taken, heading, size = [], [], "", 0
    for element in content.css("h2, h3, h4, table"):
        if element.tag != "table":
            heading = _text(element)
        elif element.attributes.get("role") != "presentation" and not element.css("td table, th table"):
            cells = [[cell for cell in row.iter() if cell.tag in ("th", "td")] for row in element.css("tr")]
            rows = _grid(cells, MAX_CELLS - size)
            size += sum(map(len, rows))
            if not is_layout(rows) and all(len(cell) <= _LONGEST_CELL for row in rows for cell in row):
                caption = element.css_first("caption")
                is_list = all([cell.tag for cell in row] == ["th", "td"] for row in cells if len(row) > 1)
                tables.append(Table(rows, _text(caption) if caption else heading, has_headings=not is_list))
                taken.append(element)
    for element in taken:
        element.decompose()
    return tables


def _grid(rows: list[list[LexborNode]], most_cells: int) -> list[list[str]]:
    grid: list[dict[int, str]] = [{} for _ in rows]
    for y, cells in enumerate(rows):
        x = 0
        for cell in cells:
            while x in grid[y]:
                x += 1
            across, covered = _span(cell, "colspan"), grid[y : y + _span(cell, "rowspan")]
            if (most_cells := most_cells - across * len(covered)) < 0 or x * len(rows) > MAX_CELLS:
                raise BadRecordError(f"its tables have more than {MAX_CELLS:,} cells; save them as CSV")
            text = _text(cell)
            for row in covered:
                row.update(dict.fromkeys(range(x, x + across), text))
            x += across
    return [[row.get(x, "") for x in range(max(row, default=-1) + 1)] for row in grid]


def _span(cell: LexborNode, name: str) -> int:
    value = (cell.attributes.get(name) or "").strip()
    return min(max(int(value[:6]), 1), _MAX_SPAN) if value.isdecimal() else 1


def _text(element: LexborNode) -> str:
    has_markup = next(element.iter(), None) is not None
    return " ".join((html_to_text(element.inner_html or "") if has_markup else element.text()).split())
