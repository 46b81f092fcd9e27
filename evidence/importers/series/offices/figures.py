"""The figures that an office's reader finds, gathered into series."""

import tomllib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from .....schemas import BadRecordError
from ....statistics.periods import coarsened, read_period
from ....statistics.series import Heading, Series
from ...rows import Caveat
from ..numbers import has_decimal_commas, read_figure
from ..source import Found, Gathered, Table, TooManySeriesError


class Figure(NamedTuple):
    line: int
    heading: Heading
    place: str
    period: str  # as written
    cell: str
    is_forecast: bool = False
    advice: str = ""  # how to name a series that the file does not


@cache
def codes(office: str) -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_name(f"{office}.toml").read_text(encoding="utf-8"))


def series_of(found: Iterable[Figure], table: Table) -> Found:
    figures = list(found)
    # No office writes decimal commas, but a spreadsheet that saved its file again may.
    has_commas = has_decimal_commas((each.cell for each in figures), table.top.header.delimiter)
    gathered, forecasts = Gathered[Heading](), 0
    for figure in figures:
        try:
            if (value := read_figure(figure.cell, has_commas)) is None:
                continue
            if (period := read_period(figure.period, True, split_years="/" in figure.period)) is None:
                raise BadRecordError(f"cannot read the period {figure.period[:40]!r}")
            forecasts += figure.is_forecast
            if not figure.is_forecast:
                gathered.put(figure.heading, figure.place, period, value)
        except TooManySeriesError:
            raise
        except BadRecordError as error:
            yield figure.line, error
    for advice in dict.fromkeys(each.advice for each in figures if each.advice):
        yield None, Caveat(advice)
    if forecasts:
        yield None, forecasts_left_out(forecasts)
    for heading, places in gathered.figures.items():
        true = coarsened({period for periods in places.values() for period in periods})
        places = {
            place: {true[p]: value for p, value in each.items()} for place, each in places.items() if each
        }
        if places:
            cited = heading.model_copy(update={"location": table.origin.location})
            yield None, Series(heading=cited, figures=places)


def forecasts_left_out(count: int) -> Caveat:
    return Caveat(
        f"left out {count:,} forecast{'s' * (count > 1)}, since only what was measured can decide a claim"
    )
