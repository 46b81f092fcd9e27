"""The US Bureau of Labor Statistics: a row for each period, or a sheet with a column for each month."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from .....files import column_name
from .....text.quantities.dates import MONTHS
from ....statistics.places import place_key
from ....statistics.series import NOWHERE, Heading
from ..source import Table
from ..titles import name_and_unit, title_of
from .figures import Figure, codes

_LONG = {"year", "period", "value"}
_ADVICE = "put one on a line above the header, such as 'Job openings (thousands)'"
_WHOLE_YEAR = ("M13", "Q05", "S03", "A01", "ANNUAL")
_FOOTNOTE = re.compile(r"(?<=[\d-]) ?\(\w{1,2}\)$")


def is_header(cells: Sequence[str]) -> bool:
    names = [column_name(cell) for cell in cells]
    return {"series_id", *_LONG} <= set(names) or names[:2] in (
        ["year", "jan"],
        ["year", "qtr1"],
        ["year", "period"],
    )


def names_a_series(table: Table) -> bool:
    """Anyone's table may have a column for each month."""
    return "series_id" in {*table.top.notes, *table.top.header.columns}


def read(table: Table) -> Iterator[Figure]:
    notes, title = table.top.notes, title_of(table.top) * ("series_id" not in table.top.notes)
    # A sheet says above its notes whether it holds the series, or changes in it.
    view = next((cells[0] for cells in table.top.above if re.search("(?i)month .* change", cells[0])), "")
    for line, row in table.named_rows():
        code = (row.get("series_id") or notes.get("series_id", "")).upper()
        heading, is_named = _heading(
            code,
            notes.get("series_title", title),
            notes.get("type_of_data") or notes.get("data_type") or notes.get("base_period", ""),
            view,
        )
        area = notes.get("area", "")
        is_national = code in codes("bls") or code.startswith(("LN", "CE")) or area.startswith("U.S.")
        place = place_key(table.origin.place or ("United States" if is_national else area or NOWHERE))
        advice = "" if is_named else f"BLS gives no name for {code}: {_ADVICE}"
        for label, cell in [(row["period"], row["value"])] if row.keys() >= _LONG else row.items():
            if period := _period(row["year"].removesuffix(".0"), label.upper()):
                yield Figure(line, heading, place, period, _FOOTNOTE.sub("", cell), advice=advice)


def _period(year: str, label: str) -> str | None:
    """None for a half-year, or a column that holds no figures."""
    if label in _WHOLE_YEAR:
        return year
    if quarter := re.fullmatch(r"Q(?:0|TR)(\d)", label):
        return f"{year}-Q{quarter[1]}"
    if month := re.fullmatch(r"M(\d\d)", label):
        return f"{year}-{month[1]}"
    return f"{year} {label}" if label.lower() in MONTHS else None


@lru_cache(maxsize=256)
def _heading(code: str, title: str, unit: str, view: str) -> tuple[Heading, bool]:
    if code in codes("bls"):
        name, unit = codes("bls")[code]
    else:
        head, *qualifiers = re.split(", | - ", re.sub(r"^\((?:Seas|Unadj)\) ", "", title) or code)
        name, unit = name_and_unit(head, qualifiers, ["%" if unit == "Percent or rate" else unit])
    if view.lower() == "12-month percent change":
        name, unit = name if "price index" in name else f"{name} growth", "annual %"
    elif view:
        name, unit = f"{name}, {view}", ""
    url = f"https://data.bls.gov/timeseries/{code}" if code.isalnum() else None
    heading = Heading(id=f"{code} {view}".strip(), name=name, unit=unit, publisher="BLS", url=url)
    return heading, bool(title) or code in codes("bls")
