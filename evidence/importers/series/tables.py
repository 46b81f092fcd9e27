"""A table of figures, long or wide, as series."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from ....files import Fault
from ....files.lines import Lines, whole_lines
from ....files.tables import table_rows
from ....schemas import BadRecordError
from ....schemas.base import now
from ...statistics.periods import (
    are_split_years,
    coarsened,
    days_of,
    has_day_first,
    is_forecast,
    is_period,
    read_period,
)
from ...statistics.places import place_key
from ...statistics.series import NOWHERE
from .layout import FigureColumn, Layout, find_layout
from .numbers import has_decimal_commas, is_figure, is_missing, read_figure, symbol_of
from .offices import office_figures
from .offices.figures import forecasts_left_out, series_of
from .publishers import Label, describe
from .source import HALF_WIDTH, Found, Gathered, Origin, Table, TooManySeriesError, Top
from .titles import FORECAST

MAX_CELLS = 5_000_000
_SUMS = ("total", "average", "mean", "sum", "grand total")
_TOTALS = {
    "",
    "total",
    "all",
    "both",
    "both sexes",
    "all ages",
    "all persons",
    "persons",
    "actual",
    "outturn",
    "estimate",
}


class _Style(NamedTuple):
    decimal_commas: bool
    day_first: bool | None
    split_years: bool


def table_series(lines: Lines, top: Top, origin: Origin) -> Found:
    """Raises BadRecordError if it is no table of figures."""
    table = Table(top, [], [], origin)
    faults: list[tuple[int, BadRecordError]] = []
    for row in table_rows(whole_lines(lines), top.header):
        if isinstance(row, Fault):
            faults.append((row.line, BadRecordError(row.cause)))
        elif row is not None and any((cells := list(row.cells.values()))[1:]):
            table.rows.append(
                (row.line, cells if row.text.isascii() else [c.translate(HALF_WIDTH) for c in cells])
            )
        elif row is not None:
            table.footnotes.append(row.text.strip('" \t,;')[:300])
        if (len(table.rows) + len(table.footnotes) + len(faults)) * len(top.headings) > MAX_CELLS:
            raise BadRecordError(f"it has more than {MAX_CELLS:,} cells; export fewer series or places")
    figures = office_figures(table)
    found = series_of(figures, table) if figures else _any_table(table)
    first = list(islice(found, 1))  # a refusal comes before any fault
    yield from chain(faults, first, found)


def _any_table(table: Table) -> Found:
    top, rows = table.top, table.rows
    units = (
        rows[0][1]
        if len(rows) > 1 and _is_row_of_units(rows[0][1], [cells for _, cells in rows[1:20]])
        else []
    )
    rows = rows[bool(units) :]
    layout = find_layout(top.headings, [cells for _, cells in rows])
    if layout is None:
        raise not_a_table()
    reader = _Reader(layout, [cells for _, cells in rows], top.header.delimiter, units)
    for number, cells in rows:
        yield from ((number, error) for error in reader.add(cells))
    if reader.forecasts:
        yield None, forecasts_left_out(reader.forecasts)
    kind = top.headings[layout.roles["place"]] if "place" in layout.roles else ""
    for label, figures in reader.gathered.figures.items():
        true = coarsened({period for periods in figures.values() for period in periods})
        figures = {place: {true[p]: value for p, value in each.items()} for place, each in figures.items()}
        label = label._replace(unit=label.unit or reader.symbols.get(label, ""))
        yield from ((None, item) for item in describe(label, figures, top, table.origin, kind))


def _is_row_of_units(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """It has words or signs where the other rows have figures, and no figure or period of its own."""
    has_own = any((is_figure(cell) and cell.strip("'’0s")) or is_period(cell) for cell in row)
    over_figures = (cell for n, cell in enumerate(row) if any(is_figure(each[n]) for each in below))
    return not has_own and not all(map(is_missing, over_figures))


def not_a_table() -> BadRecordError:
    return BadRecordError(
        "found no column named text or claim, nor figures with a column of years or dates "
        "(or with years as headings)"
    )


class _Reader:
    def __init__(
        self, layout: Layout, rows: Sequence[Sequence[str]], delimiter: str, units: Sequence[str]
    ) -> None:
        self.gathered = Gathered[Label]()
        self.forecasts = 0
        self._units = {n: unit.strip("()[]") for n, unit in enumerate(units) if not is_missing(unit)}
        self._today = now().date()
        self.symbols: dict[Label, str] = {}
        self._layout = layout
        self._spellings: dict[str, str] = {}  # of places: the first is kept
        periods = {row[n] for row in rows for n in layout.periods[:1]} or {c.period for c in layout.figures}
        cells = (row[column.number] for row in rows for column in layout.figures)
        self._style = _Style(
            has_decimal_commas(cells, delimiter), has_day_first(periods), are_split_years(periods)
        )

    def add(self, row: Sequence[str]) -> Iterator[BadRecordError]:
        cells = defaultdict(str, {role: row[number] for role, number in self._layout.roles.items()})
        if row[0].lower() in _SUMS and not all(row[number] for number in self._layout.periods):
            return
        kinds = [row[number] for number in self._layout.kinds if row[number].lower() not in _TOTALS]
        remarks = [*kinds, *(row[number] for number in self._layout.notes)]
        is_marked = any(len(each) < 30 and (FORECAST.search(each) or each == "f") for each in remarks)
        is_marked |= any(is_forecast(row[number]) for number in self._layout.periods)
        scale = cells["scale"] * (cells["scale"].lower() not in ("units", "1"))
        for column in self._layout.figures:
            try:
                value = read_figure(row[column.number], self._style.decimal_commas)
                if value is None or (period := self._period(row, column)) is None:
                    continue
                is_ahead = days_of(period)[0] > self._today or row[column.number].endswith(" f")
                if is_marked or is_ahead or is_forecast(column.period) or FORECAST.search(column.name):
                    self.forecasts += 1
                    continue
                place = place_key(column.place or cells["place"], cells["code"])
                place = self._spellings.setdefault(
                    place.casefold().rstrip(".*"), re.sub(r"(?<=\w\w\w)[.*]$", "", place)
                )
                if place == NOWHERE and "place" in self._layout.roles:
                    raise BadRecordError("it names no place")
                unit = " ".join(filter(None, (cells["unit"] or self._units.get(column.number), scale)))
                label = Label(cells["name"], column.name, ", ".join(kinds), cells["series_code"], unit)
                self.gathered.put(label, place, period, value)
                self.symbols[label] = self.symbols.get(label) or symbol_of(row[column.number])
            except TooManySeriesError:
                raise
            except BadRecordError as error:
                yield error

    def _period(self, row: Sequence[str], column: FigureColumn) -> str | None:
        """None for a row of totals, or for a year before 1000."""
        parts = [part for part in (*(row[n] for n in self._layout.periods), column.period) if part]
        whole = [part for part in parts if len(part) > 4 and is_period(part)]
        if len(parts) == 2 and self._counts_quarters(parts):
            parts = [part if len(part) == 4 else f"Q{part}" for part in parts]
        text = max(whole, key=len) if whole else " ".join(parts)
        period = read_period(text, self._style.day_first, split_years=self._style.split_years)
        is_ancient = is_figure(text) and (len(text) < 4 or text.startswith("-"))
        if period is None and not is_ancient and text.lower() not in _SUMS:
            raise BadRecordError(f"cannot read the period {text[:40]!r}; write 2023, 2023-Q2 or 2023-04")
        return period

    def _counts_quarters(self, parts: Sequence[str]) -> bool:
        return self._layout.has_quarters and any(part in ("1", "2", "3", "4") for part in parts)
