"""Time series of the UK's Office for National Statistics: a column each, under rows that describe it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress

from .....files import column_name, parse_date
from .....schemas import BadRecordError
from ....statistics.periods import is_period
from ....statistics.places import known_places, place_key
from ....statistics.series import Heading
from ..source import Table
from ..titles import country_in, name_and_unit
from .figures import Figure

_ABOUT = (
    "cdid",
    "source_dataset_id",
    "pre_unit",
    "preunit",
    "unit",
    "release_date",
    "next_release",
    "important_notes",
)
_NATIONS = re.compile(r"England (?:and|&) Wales|England|Wales|Scotland|Northern Ireland|London")
_IN_WORDS = (
    (r"^(?:LFS|BoP|PS):\s*|\bmid-year estimate\b|\s\d\d(?:\.\d)*(?=\s?:)", ""),
    (r"\b(CPIH?|RPI) index", r"\1"),
    (r"\bmonthly rate", "month-on-month change"),
    (r"\b(?:year on year|q-on-q4) growth(?: rate)?", "growth"),
    (r"\bCVM\b", ":chained volume measures:"),
    (r"\bCP\b", ":current prices:"),
    (r"\b(N?SA|\d{4} ?= ?100)\b", r":\1:"),
)
_UNIT = re.compile(r"\(?(£ ?(?:m|bn|million|billion)?\b|£|%|\bthousands\b|\b000'?s\b)\)?", re.IGNORECASE)
_SCALES = {"m": "million", "bn": "billion", ",000": "thousands", "000": "thousands", "000's": "thousands"}


def is_header(cells: Sequence[str]) -> bool:
    return column_name(cells[0]) == "title"


def describes_series(table: Table) -> bool:
    """Any table may start with a column called Title."""
    return any(column_name(cells[0]) == "cdid" for _, cells in table.rows[:3])


def read(table: Table) -> Iterator[Figure]:
    about = {name: cells for _, cells in table.rows[:12] if (name := column_name(cells[0])) in _ABOUT}
    dated = [(line, cells) for line, cells in table.rows if column_name(cells[0]) not in _ABOUT]
    for column, title in enumerate(table.top.headings[1:], 1):
        heading, place = _heading(title, {name: cells[column] for name, cells in about.items()})
        place = place_key(table.origin.place or place)
        for line, cells in dated:
            if is_period(cells[0]) or cells[column]:
                yield Figure(line, heading, place, cells[0], cells[column])


def _heading(title: str, about: dict[str, str]) -> tuple[Heading, str]:
    nation = _NATIONS.search(title)
    place = nation[0].replace("&", "and") if nation else "United Kingdom"
    scale = _SCALES.get(about.get("unit", "").lower(), about.get("unit", ""))
    stated = f"{about.get('pre_unit') or about.get('preunit', '')} {scale}".strip()
    units = [stated] if scale else [*_UNIT.findall(title), stated]
    text = _UNIT.sub(":", _NATIONS.sub("", title))
    for pattern, replacement in _IN_WORDS:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    parts = [" ".join(part.split()) for part in re.split(r":| - ", text)]
    parts = [
        part
        for part in parts
        if part and (place_key(part) not in known_places() or country_in(part) != "GBR")
    ]
    name, unit = name_and_unit(parts[0] if parts else title, parts[1:], units)
    released = None
    with suppress(BadRecordError):
        released = parse_date(about.get("release_date"), day_first=True)
    heading = Heading(
        id=about.get("cdid") or name,
        name=name,
        unit=unit,
        publisher="ONS",
        date=released and released.date().isoformat(),
    )
    return heading, place
