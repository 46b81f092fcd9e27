"""Eurostat's TSV, its SDMX-CSV with codes or labels, and the sheets of its Data Browser."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from .....files import column_name
from ....statistics.places import place_key
from ....statistics.series import Heading
from ..source import Table
from ..titles import name_and_unit, title_of
from .figures import Figure, codes

_CODE_AND_LABEL = re.compile(r"([A-Za-z0-9_.-]+): ?(.+)")
_DATASET = re.compile(r"ESTAT:(\w+)", re.IGNORECASE)
_FLAGGED = re.compile(r"(.*?)(?: +([a-z]+))?(?: ?@\w+)?")
_NO_DIMENSIONS = (
    *("time_period", "obs_value", "obs_flag", "obs_status", "conf_status"),
    "dataflow",
    "last_update",
    "structure",
    "structure_id",
    "structure_name",
    "action",
    "freq",
)
_ADVICE = (
    "Eurostat's codes do not say what “{}” measures, so no claim can use it: download it as SDMX-CSV 2.0 "
    "with labels, or put its name and unit on a line above the header, such as 'Unemployment rate (%)'"
)
_Dimensions = tuple[tuple[str, str, str], ...]  # each one's name, code and label


def is_header(cells: Sequence[str]) -> bool:
    names = {column_name(cell.partition(":")[0]) for cell in cells}
    return (
        "geo\\time" in cells[0].lower() or {"geo", "time_period", "obs_value"} <= names or cells[0] == "TIME"
    )


def is_its_own(table: Table) -> bool:
    """Anyone's table may start with a column called TIME."""
    return table.top.headings[0] != "TIME" or "dataset" in table.top.notes


def read(table: Table) -> Iterator[Figure]:
    if "\\" in table.top.headings[0]:
        return _tsv(table)
    return _sheet(table) if table.top.headings[0] == "TIME" else _sdmx_csv(table)


def _tsv(table: Table) -> Iterator[Figure]:
    names = table.top.headings[0].partition("\\")[0].lower().split(",")
    dataset, title = _dataset_in(table.origin.stem), title_of(table.top)
    for line, (key, *cells) in table.rows:
        values = dict(zip(names, key.split(","), strict=False))
        dimensions = tuple((name, code, "") for name, code in values.items() if name not in ("freq", "geo"))
        heading, advice = _heading(dataset, title, dimensions)
        place = _place(values.get("geo", ""))
        for period, cell in zip(table.top.headings[1:], cells, strict=True):
            parts = _FLAGGED.fullmatch(cell)
            figure, flags = (parts[1], parts[2] or "") if parts else (cell, "")
            yield Figure(line, heading, place, period, figure, "f" in flags, advice)


def _sdmx_csv(table: Table) -> Iterator[Figure]:
    written = [heading.partition(":")[0] for heading in table.top.headings]
    names = [column_name(heading) for heading in written]
    # In version 2.0, each column of codes may be followed by one of labels.
    has_labels = "structure_name" in names
    first = names.index("structure_name") + 1 + ("action" in names) if has_labels else 0
    columns = range(first, names.index("time_period"), 2) if has_labels else range(len(names))
    for line, cells in table.rows:
        row = dict(reversed(list(zip(names, cells, strict=True))))
        labelled = {
            names[n]: (cells[n], cells[n + 1]) if has_labels else _code_and_label(cells[n]) for n in columns
        }
        dimensions = tuple(
            (name, *each) for name, each in labelled.items() if name not in (*_NO_DIMENSIONS, "geo")
        )
        flow = _DATASET.search(row.get("dataflow") or row.get("structure_id", ""))
        dataset = flow[1].lower().partition("$")[0] if flow else _dataset_in(table.origin.stem)
        heading, advice = _heading(dataset, title_of(table.top) or row.get("structure_name", ""), dimensions)
        flags = row.get("obs_flag", "").partition(":")[0]
        is_forecast = "forecast" in flags or (len(flags) < 5 and "f" in flags)
        place = _place(*labelled.get("geo") or _code_and_label(row["geo"]))
        yield Figure(
            line, heading, place, row["time_period"].partition(":")[0], row["obs_value"], is_forecast, advice
        )


def _sheet(table: Table) -> Iterator[Figure]:
    """Each figure's flags are in the column after it."""
    notes = table.top.notes
    title, _, code = notes["dataset"].partition(" [")
    left_out = ("dataset", "last_updated", "time_frequency")
    labels = {"unit" if name.startswith("unit_of") else name: label for name, label in notes.items()}
    dimensions = tuple(
        (name, "", re.sub(r" \[.*", "", each)) for name, each in labels.items() if name not in left_out
    )
    heading, advice = _heading(_dataset_in(code), title, dimensions)
    periods = table.top.headings
    for line, cells in table.rows:
        if (
            cells[0].lower().startswith(("special value", "available flags", "observation flags"))
            or len(cells[0]) < 3
        ):
            continue
        for n, period in enumerate(periods):
            flags = cells[n + 1] if periods[n + 1 : n + 2] == [""] else ""
            if period[:4].isdigit():
                yield Figure(line, heading, _place("", cells[0]), period, cells[n], "f" in flags, advice)


def _code_and_label(cell: str) -> tuple[str, str]:
    if parts := _CODE_AND_LABEL.fullmatch(cell):
        return parts[1], parts[2]
    return (cell, "") if cell == cell.upper() else ("", cell)


def _dataset_in(file_name: str) -> str:
    """As in estat_une_rt_a.tsv and une_rt_a__custom_1_linear.csv."""
    pattern = (
        r"(?:estat_)?(\w+?)(?:__.*|\$.*|_(?:page|linear|tabular|filtered|spreadsheet|en)(?:\b|_).*|\W.*)?"
    )
    found = re.fullmatch(pattern, file_name.lower())
    return found[1] if found else file_name


def _place(code: str, label: str = "") -> str:
    if known := codes("eurostat")["geo"].get((code or label).upper().rstrip(".")):
        return str(known)
    groups = {
        "European Union - 27 countries (from 2020)": "EUU",
        "Germany (until 1990 former territory of the FRG)": "DEU",
    }
    return groups.get(label) or place_key(label or code)


@lru_cache(maxsize=4_096)
def _heading(dataset: str, title: str, dimensions: _Dimensions) -> tuple[Heading, str]:
    known: Mapping[str, Mapping[str, str]] = codes("eurostat")
    labels = {name: known.get(name, {}).get(code, label or code) for name, code, label in dimensions}
    unit = labels.pop("unit", "")
    subject = known["datasets"].get(dataset) or re.split(r" by | [-–] ", title)[0]
    if measure := labels.pop("na_item", None):
        subject = (
            re.sub(" at market prices$", "", measure)
            if dataset.startswith("nam")
            else f"{subject}, {measure}"
        )
    if re.search("(?i)percentage change", unit) and "growth" not in subject:
        subject += " growth"
    if dataset.startswith("une_") and re.search("(?i)total population", unit):
        labels["unit"] = "to population ratio"
    name, unit = name_and_unit(subject or dataset, labels.values(), [unit])
    # Without its dataset's code, nothing tells one table from another.
    id_ = ".".join([dataset, *(code or label for _, code, label in dimensions)])
    url = (
        f"https://ec.europa.eu/eurostat/databrowser/view/{dataset}" if dataset in known["datasets"] else None
    )
    heading = Heading(id=id_[:300], name=name, unit=unit, publisher="Eurostat", url=url)
    return heading, "" if subject else _ADVICE.format(dataset)
