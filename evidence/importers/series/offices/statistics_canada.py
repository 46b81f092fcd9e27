"""Statistics Canada's tables, as its full downloads and its "for database loading" exports give them."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from .....files import column_name
from ....statistics.places import place_key
from ....statistics.series import Heading
from ..source import Table
from ..titles import name_and_unit, title_of
from .figures import Figure

_NAMES_THE_MEASURE = re.compile(r"characteristics|estimates|indicators?|components")
_ADVICE = "it has no title: keep its MetaData file beside it, or put one on a line above the header"
# For a file that has been parted from its metadata.
_TITLES = {
    "17100005": "Population",
    "17100009": "Population",
    "18100004": "Consumer Price Index",
    "18100005": "Consumer Price Index",
    "18100006": "Consumer Price Index",
}


def is_header(cells: Sequence[str]) -> bool:
    return {"ref_date", "geo", "uom", "value"} <= set(map(column_name, cells))


def read(table: Table) -> Iterator[Figure]:
    names = [column_name(heading) for heading in table.top.headings]
    dimensions = [name for name in names[: names.index("uom")] if name not in ("ref_date", "geo", "dguid")]
    dimensions.sort(key=lambda name: not _NAMES_THE_MEASURE.search(name))
    product = re.match(r"\d{8}|", table.origin.stem.replace("-", ""))
    number = product[0] if product else ""
    title = (
        "" if dimensions and _NAMES_THE_MEASURE.search(dimensions[0]) else _title(table, number, dimensions)
    )
    advice = "" if title is not None else _ADVICE
    rows = list(table.named_rows())
    # A quarter is dated by its first month.
    months = {row["ref_date"][4:] for _, row in rows}
    day = "-01" * (len(months) > 2 and months <= {"-01", "-04", "-07", "-10"})
    for line, row in rows:
        labels = (table.origin.stem if title is None else title, *(row[name] for name in dimensions))
        heading = _heading(number, tuple(filter(None, labels)), row["uom"], row.get("scalar_factor", ""))
        yield Figure(line, heading, place_key(row["geo"]), row["ref_date"] + day, row["value"], advice=advice)


def _title(table: Table, number: str, dimensions: Sequence[str]) -> str | None:
    metadata = table.origin.beside(f"{table.origin.stem}_MetaData.csv") or ""
    cube = re.search(r'"([^"]{1,300})","\d{8}"', metadata[:5_000])  # its title, then its number
    title = title_of(table.top) or (cube[1] if cube else _TITLES.get(number))
    if not title and "products_and_product_groups" in dimensions:
        return "Consumer Price Index"
    return title and re.split(r",| by | estimates\b", title)[0]


@lru_cache(maxsize=4_096)
def _heading(number: str, labels: tuple[str, ...], unit: str, scale: str) -> Heading:
    scale = "" if scale.lower() in ("units", *unit.lower().split()) else scale
    subject = re.sub(" at market prices$", "", labels[0])
    name, unit = name_and_unit(subject, labels[1:], [scale, re.sub(r"(?i)\bdollars\b", "CAD", unit)])
    url = f"https://www150.statcan.gc.ca/t1/tbl1/en/tv.action?pid={number}01" if number else None
    return Heading(
        id=f"{number} {name} ({unit})".strip(), name=name, unit=unit, publisher="Statistics Canada", url=url
    )
