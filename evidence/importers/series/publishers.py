"""What a series is called and where it is from, which each publisher's export tells in its own way."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote

from ....files import column_name, parse_json
from ...statistics.places import place_key
from ...statistics.series import FRED, NOWHERE, OWID, WORLD_BANK, Heading, Series
from ..fields import link, published
from ..rows import Caveat
from .source import Figures, Origin, Top
from .titles import FORECAST, MAX_NAME_CHARS, country_in, place_in, subject_in, title_of

_NAMELESS = re.compile(r"(?:obs_)?value|amount|figure|number|count|total|rate|percent(?:age)?|pct|data|all|")
_PART_OF_NAME = re.compile(r"(?:fe)?males?|(?:wo)?men|urban|rural|youth")
_WORLD_BANK_CODE = re.compile(r"[A-Z]{2}(?:\.[A-Z0-9_]+){2,}")
_FRED_ID = re.compile(r"([A-Z][A-Z0-9]+?)(?:_(PC1|PCH|PCA|CHG|CH1|CCH|CCA|LOG|NBD\d+))?(?:_\d{8})?")
_MEASURED = re.compile(r"\b(?:estimates?|actual|outturn|historical)\b", re.IGNORECASE)


class Label(NamedTuple):
    """What the table says of a series."""

    name: str
    column: str
    kind: str
    code: str
    unit: str


def world_bank_heading(code: str, name: str, date: str) -> Heading:
    url = f"https://data.worldbank.org/indicator/{quote(code, safe='')}"
    return Heading(id=code, name=name[:MAX_NAME_CHARS], publisher=WORLD_BANK, url=url, date=published(date))


def describe(
    label: Label, figures: Figures, top: Top, origin: Origin, place_kind: str
) -> Iterator[Series | Caveat]:
    place = place_key(origin.place or NOWHERE)
    # Anyone's table may have the headings "date" and "GDP".
    is_dated_as_fred = "observation_date" in top.header.columns or "DATE" in top.headings
    is_fred = not place_kind and (
        is_dated_as_fred or ("date" in top.header.columns and label.column.upper() != "GDP")
    )
    if label.name and _WORLD_BANK_CODE.fullmatch(label.code):
        heading = world_bank_heading(label.code, label.name, top.notes.get("last_updated_date", ""))
        heading = heading.model_copy(update={"definition": _world_bank_definition(label.code, origin)})
    elif top.header.columns[:2] in (("entity", "code"), ("entity", "year")):
        heading = _owid_heading(label, origin)
    elif is_fred and (fred := _fred_heading(label.column.upper())):
        heading, place = fred, place or "USA"
    else:
        title, stem = title_of(top), _spaced(origin.stem)
        if FORECAST.search(title) and not _MEASURED.search(title):
            yield Caveat(f"left out “{title}”, since only what was measured can decide a claim")
            return
        sheet = (
            ""
            if re.fullmatch(r"(?i)(?:sheet|table|tabelle|data)?[ _]*[\d.a-c]*", origin.part)
            else origin.part
        )
        if not place and NOWHERE in figures:
            place = (
                country_in(label.name or label.column) or place_in(title) or country_in(f"{sheet}, {stem}")
            )
        is_a_place = place_key(sheet) == place
        name = _own_name(label, subject_in(title, place) or (stem if is_a_place else sheet or stem))
        context = f"{title or sheet or stem}, {_spaced(place_kind)}"[:MAX_NAME_CHARS]
        id_ = ": ".join(filter(None, (origin.part, name)))
        heading = Heading(id=id_, name=name, unit=label.unit[:100] or _unit_in(title, name), context=context)
        if _FRED_ID.fullmatch(label.column) and is_dated_as_fred:
            yield Caveat(f"claims will not say {name}: change that heading to a name and unit, in words")
    if NOWHERE in figures and not place:
        yield Caveat(f"“{heading.name}” names no place, so only claims with none can use it; see --place")
    if figures := {where or place: each for where, each in figures.items() if each}:
        yield Series(heading=heading.model_copy(update={"location": origin.location}), figures=figures)


def _unit_in(title: str, name: str) -> str:
    """A title may give the scale of all its columns, as "Trade (£ million)" does."""
    found = re.search(
        r"(?i)(?:\(|, )(?:in )?((?:[$£€] ?)?(?:thousands?|millions?|billions?))\)?(?:,|$)", title
    )
    return found[1] if found and not re.search(r"(?i)[(%]|\b(?:rate|ratio|share|per|average)\b", name) else ""


def _world_bank_definition(code: str, origin: Origin) -> str:
    notes = origin.beside(f"Metadata_Indicator_{origin.file_name}") or ""
    row = re.search(rf'"{re.escape(code)}","[^"]*","([^"]{{1,1000}})', notes)
    return row[1] if row else ""


def _spaced(name: str) -> str:
    return re.sub(r"[_-]+", " ", name) if " " not in name else name


def _own_name(label: Label, title: str) -> str:
    bare = column_name(label.column.partition("(")[0])
    if _NAMELESS.fullmatch(bare):
        unit = re.search(r"\(.*|%|percent|pct", label.column)
        parts = [label.name or title, label.kind]
        return (", ".join(filter(None, parts)) + (f" {unit[0]}" if unit else ""))[:MAX_NAME_CHARS]
    parts = [label.name or (title if _PART_OF_NAME.fullmatch(bare) else ""), label.column, label.kind]
    return ", ".join(filter(None, parts)).replace("_", " ")[:MAX_NAME_CHARS]


def _owid_heading(label: Label, origin: Origin) -> Heading:
    metadata: Any = None
    with suppress(ValueError, RecursionError):
        metadata = parse_json(origin.beside(f"{origin.stem}.metadata.json") or "null")
    columns = {name: each for name, each in _part(metadata, "columns").items() if isinstance(each, dict)}
    own = [
        c for name, c in columns.items() if label.column in (name, c.get("shortName"), c.get("titleShort"))
    ]
    column = own[0] if own else {}
    name = label.column
    if " " not in name:  # an export with short names
        name = str(column.get("titleShort") or name.replace("_", " "))
    return Heading(
        id=column_name(label.column)[:MAX_NAME_CHARS],
        name=", ".join(filter(None, (name, label.kind)))[:MAX_NAME_CHARS],
        unit=str(column.get("unit") or "")[:100],
        definition=str(column.get("descriptionShort") or "")[:1_000],
        publisher=OWID,
        url=link(str(_part(metadata, "chart").get("originalChartUrl", ""))),
        date=published(str(column.get("lastUpdated", ""))),
    )


def _part(value: Any, name: str) -> dict[str, Any]:
    part = value.get(name) if isinstance(value, dict) else None
    return part if isinstance(part, dict) else {}


@cache
def _fred_series() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("fred.toml").read_text(encoding="utf-8"))


def _fred_heading(column: str) -> Heading | None:
    """FRED's files give only an id, and some ids are of other countries, so only listed ones are named."""
    parts = _FRED_ID.fullmatch(column)
    if not parts or parts[1] not in _fred_series() or parts[2] not in (None, "PC1"):
        return None
    name, unit = _fred_series()[parts[1]]
    if parts[2]:
        is_prices = name.endswith("onsumer price index")
        name = name[: -len("consumer price index")] + "Inflation" if is_prices else f"{name} growth"
        unit = "annual %"
    id_ = "_".join(filter(None, parts.groups()))
    url = f"https://fred.stlouisfed.org/series/{parts[1]}"
    return Heading(id=id_, name=name, unit=unit, publisher=FRED, url=url)
