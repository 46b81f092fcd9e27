"""The exports of statistical offices. Each is one module, with `is_header` and `read`, and one row here."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..source import Table
from . import bls, eurostat, imf, ons, statistics_canada
from .figures import Figure


class Office(NamedTuple):
    is_header: Callable[[Sequence[str]], bool]
    read: Callable[[Table], Iterator[Figure]]
    is_its_own: Callable[[Table], bool] = bool  # where other tables may have such a header too


_OFFICES = (
    Office(ons.is_header, ons.read, ons.describes_series),
    Office(eurostat.is_header, eurostat.read, eurostat.is_its_own),
    Office(imf.is_header, imf.read),
    Office(bls.is_header, bls.read, bls.names_a_series),
    Office(statistics_canada.is_header, statistics_canada.read),
)


def is_office_header(cells: Sequence[str]) -> bool:
    return len(cells) > 1 and any(office.is_header(cells) for office in _OFFICES)


def office_figures(table: Table) -> Iterator[Figure] | None:
    """None if the table is no office's export."""
    if imf.is_data_mapper(table):
        return imf.read_data_mapper(table)
    offices = (each for each in _OFFICES if each.is_header(table.top.headings) and each.is_its_own(table))
    return next((office.read(table) for office in offices), None)
