"""What each column of a table of figures holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from statistics import median_high
from typing import NamedTuple

from ....files import Line, column_name
from ....files.tables import DELIMITERS, Header, split_row
from ....text.quantities.dates import MONTHS
from ...statistics.periods import is_period
from ...statistics.places import known_places, place_key
from .numbers import is_figure, is_missing
from .offices import is_office_header
from .source import HALF_WIDTH, Top
from .titles import without_notes

_PLACES = """country|entity|place|location|area|ref_area|geo|geography|geopolitical_entity_reporting|state
|nation|territory|economy|province|county|city|town|borough|district|council|constituency|municipality
|local_authority|country_or_area|country_region|region"""
_ROLES = {
    role: re.compile(pattern, re.VERBOSE)
    for role, pattern in {
        "series_code": "(?:indicator|series)_(?:code|id)",
        "code": r"(?:\w+_)?(?:code|iso\w*|fips|id)",
        "place": rf"(?:{_PLACES})(?:_name)?",
        "name": "(?:indicator|series|measure|variable|metric|statistic)(?:_name)?",
        "unit": "units?(?:_of)?(?:_measure)?",
        "scale": "scale|multiplier|magnitude",
        "period": r"(?:\w+_)?(?:year|date|period|time|month|quarter|day)|(?:year|week)_end\w*|yr|fy",
        "note": r"""(?:\w+_)?(?:sources?|(?:foot)?notes?|comments?|remarks?|flags?|annotations|status)
            |url|(?:last_)?updated?|freq(?:uency)?|continent|income_group|world_region\w*|dataflow|unnamed_\d+|index_|rank|row""",
    }.items()
}
_YEAR_IN_HEADING = re.compile(r"[ _(]*(?<![\d=])((?:19|20)\d\d)(?![\d=])\)?")


class FigureColumn(NamedTuple):
    number: int
    name: str = ""
    place: str = ""
    period: str = ""


@dataclass
class Layout:
    roles: dict[str, int] = field(default_factory=dict)  # place, code, name, series_code, unit, scale
    periods: list[int] = field(default_factory=list)  # a year and a month may have a column each
    kinds: list[int] = field(default_factory=list)  # such as sex or age: each value is another series
    figures: list[FigureColumn] = field(default_factory=list)
    notes: list[int] = field(default_factory=list)
    has_quarters: bool = False


def find_top(head: Sequence[Line]) -> Top | None:
    """The header is the first line that is as wide as most."""
    tops = []
    for delimiter in DELIMITERS:
        rows = [(line.number, _cells(line.text, delimiter)) for line in head]
        if widths := [len(cells) for _, cells in rows if len(cells) > 1]:
            known = [
                n
                for n, (_, cells) in enumerate(rows)
                if is_office_header(cells) and len(cells) >= max(widths) - 1
            ]
            at = (
                known[0]
                if known
                else next(n for n, (_, cells) in enumerate(rows) if len(cells) >= median_high(widths))
            )
            # With decimal commas, rows are split by commas too, but the header is not.
            tops.append(
                ((bool(known), len(widths), delimiter == "\t"), len(rows[at][1]), delimiter, rows, at)
            )
    if not tops:
        return None
    _, _, delimiter, rows, at = max(tops, key=lambda top: top[:2])
    line, headings = rows[at][0], list(map(without_notes, rows[at][1]))
    names = [column_name(heading) for heading in headings]
    columns = tuple(name if names.count(name) == 1 else f"{name} {n}" for n, name in enumerate(names))
    above = [cells for _, cells in rows[:at] if cells and not cells[0].lower().startswith(("sep=", "```"))]
    return Top(Header(line, delimiter, columns), headings, above)


def _cells(text: str, delimiter: str) -> list[str]:
    cells = [
        " ".join(cell.translate(HALF_WIDTH).split()) for cell in split_row(text[:100_000], delimiter) or ()
    ]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def is_office_export(head: Sequence[Line]) -> bool:
    """Some have columns such as Title and Label, as a table of claims does."""
    top = find_top(head)
    if top is None or not is_office_header(top.headings):
        return False
    is_ons = any(line.text.lstrip('"').startswith("CDID") for line in head)
    return is_ons or "dataset" in top.notes or column_name(top.headings[0]) not in ("title", "time", "year")


def looks_like_figures(top: Top, head: Sequence[Line]) -> bool:
    """For a file whose name does not say that it is a table."""
    rows = [_cells(line.text, top.header.delimiter) for line in head if line.number > top.header.line]
    width = len(top.headings)
    rows = [row + [""] * (width - len(row)) for row in rows if 1 < len(row) <= width]
    return len(rows) > max(len(head) / 2, 1) and find_layout(top.headings, rows) is not None


def find_layout(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> Layout | None:
    """None unless the table has both periods and figures."""
    layout, numeric = Layout(), []
    for number, heading in enumerate(headings):
        cells = [row[number] for row in rows if not is_missing(row[number])]
        sample = cells[:: len(cells) // 50 + 1]
        role = next((role for role, name in _ROLES.items() if name.fullmatch(column_name(heading))), None)
        is_numeric = _most(list(map(is_figure, sample)))
        is_dated = _most(list(map(is_period, sample)))
        layout.notes += [number] * (role == "note")
        if not cells or role == "note" or (not heading and is_numeric and not is_dated):
            continue
        if role == "period" and (is_dated or column_name(heading) in ("month", "quarter")):
            layout.periods.append(number)
            layout.has_quarters |= column_name(heading) == "quarter"
        elif is_dated and not layout.periods and not is_period(heading) and (number == 0 or not is_numeric):
            layout.periods.append(number)
        elif role in ("code", "series_code") or (role and role != "period" and not is_numeric):
            layout.roles.setdefault(role, number)
            if role == "place" and layout.roles[role] != number:
                _keep_finer_place(layout, number, rows)
        elif is_numeric:
            numeric.append(number)
        elif _most([place_key(cell) in known_places() for cell in sample]):
            layout.roles.setdefault("place", number)
        else:
            layout.kinds.append(number)
    layout.figures = _figure_columns([(n, headings[n]) for n in numeric], has_periods=bool(layout.periods))
    return layout if layout.figures else None


def _most(votes: Sequence[bool]) -> bool:
    return sum(votes) > len(votes) / 2


def _keep_finer_place(layout: Layout, number: int, rows: Sequence[Sequence[str]]) -> None:
    """Of a country and a city, the figures are the city's."""

    def fineness(column: int) -> tuple[int, int]:
        names = {row[column] for row in rows}
        return len(names), sum(place_key(name) not in known_places() for name in names)

    layout.roles["place"] = max(layout.roles["place"], number, key=fineness)


def _figure_columns(numeric: Sequence[tuple[int, str]], *, has_periods: bool) -> list[FigureColumn]:
    if not has_periods:
        if wide := [FigureColumn(n, period=heading) for n, heading in numeric if is_period(heading)]:
            return wide
        dated = ((n, heading, _YEAR_IN_HEADING.search(heading)) for n, heading in numeric)
        return [FigureColumn(n, text.replace(year[0], ""), period=year[1]) for n, text, year in dated if year]
    if months := [FigureColumn(n, period=heading) for n, heading in numeric if heading.lower() in MONTHS]:
        return months
    are_places = _most([place_key(heading) in known_places() for _, heading in numeric])
    return [
        FigureColumn(n, place=heading) if are_places else FigureColumn(n, heading)
        for n, heading in numeric
        if not is_figure(heading)  # then the first row was no header
    ]
