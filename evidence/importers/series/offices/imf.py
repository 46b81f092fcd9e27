"""The IMF's World Economic Outlook: the whole database, its data portal's CSV, or a DataMapper sheet."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from statistics import mode

from .....files import column_name
from .....schemas import BadRecordError
from ....statistics.periods import read_period
from ....statistics.places import place_key
from ....statistics.series import IMF, Heading
from ..source import Table
from ..titles import name_and_unit
from .figures import Figure

_LAST_ACTUAL = ("estimates_start_after", "latest_actual_annual_data")
_YEAR = re.compile(r"(?:19|20)\d\d")
_RELEASE = re.compile(r"(?:Outlook Database, |WEO_?)(?P<month>[A-Z][a-z]+)[ _]?(?P<year>20\d\d)")
_COPYRIGHT = re.compile(r"©\s*IMF,? (20\d\d)")


def is_header(cells: Sequence[str]) -> bool:
    names = set(map(column_name, cells))
    return "subject_descriptor" in names or {"indicator", "country", _LAST_ACTUAL[1]} <= names


def is_data_mapper(table: Table) -> bool:
    return any(map(_COPYRIGHT.match, table.footnotes)) and all(map(_YEAR.fullmatch, table.top.headings[1:]))


def read(table: Table) -> Iterator[Figure]:
    release = _RELEASE.search(" ".join([*table.footnotes, table.origin.file_name]))
    month = read_period(f"{release['month']} {release['year']}") if release else None
    rows = list(table.named_rows())
    last_years = [_last_actual(row) for _, row in rows]
    if not any(last_years) and not release:
        raise BadRecordError("nothing says which years are forecasts; export it with 'Estimates Start After'")
    usual = mode(filter(None, last_years)) if any(last_years) else int(release["year"] if release else 0) - 1
    for (line, row), last in zip(rows, last_years, strict=True):
        heading = _heading(
            row.get("weo_subject_code") or row.get("indicator_id", ""),
            row.get("subject_descriptor") or row.get("indicator", ""),
            row.get("units") or row.get("unit", ""),
            row.get("scale", ""),
            row.get("subject_notes", ""),
            month,
        )
        place = place_key(row.get("country") or row.get("country_group_name", ""), row.get("iso", ""))
        for year in filter(_YEAR.fullmatch, row):
            yield Figure(line, heading, place, year, row[year], int(year) > (last or usual))


def read_data_mapper(table: Table) -> Iterator[Figure]:
    """It does not mark its forecasts, which begin with the year of the release at the latest."""
    released = max(int(found[1]) for note in table.footnotes if (found := _COPYRIGHT.match(note)))
    subject, _, unit = table.top.headings[0].partition(" (")
    heading = _heading("", subject, unit.removesuffix(")"), "", "", str(released))
    for line, cells in table.rows:
        for year, cell in zip(table.top.headings[1:], cells[1:], strict=True):
            yield Figure(
                line, heading, place_key(cells[0].split(", People's")[0]), year, cell, int(year) >= released
            )


def _last_actual(row: dict[str, str]) -> int | None:
    found = _YEAR.search(" ".join(row.get(name, "") for name in _LAST_ACTUAL))
    return int(found[0]) if found else None


@lru_cache(maxsize=256)
def _heading(code: str, subject: str, unit: str, scale: str, notes: str, date: str | None) -> Heading:
    head, *qualifiers = re.sub(r" \([A-Z]+\)|^All Items, ", "", subject).split(", ")
    units = [scale * (scale.lower() not in ("units", "")), unit]
    name, unit = name_and_unit(head, qualifiers, units)
    is_change = "percent change" in unit.lower()
    if re.fullmatch(r"(?i)inflation(?: rate)?, average consumer prices|consumer price index", name):
        name = "Inflation, consumer prices" if is_change else "Consumer price index"
    elif is_change and not re.search("(?i)inflation|growth|price index", name):
        name += " growth"
    return Heading(
        id=code or f"{name} ({unit})",
        name=name,
        unit=unit,
        definition=notes[:1_000],
        publisher=IMF,
        date=date,
    )
