"""A table as its readers get it, and the series that they gather from it."""

import re
from collections.abc import Callable, Hashable, Iterator
from typing import Generic, NamedTuple, TypeVar

from ....files import column_name
from ....files.tables import Header
from ....schemas import BadRecordError
from ...statistics.series import Series
from ..rows import Caveat

MAX_SERIES = 2_000
# Not NFKC, which would make a digit of the footnote mark in "12.5¹".
HALF_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}

Figures = dict[str, dict[str, float]]  # by place, then by period
Found = Iterator[tuple[int | None, Series | Caveat | BadRecordError]]
Key = TypeVar("Key", bound=Hashable)


class Origin(NamedTuple):
    file_name: str
    beside: Callable[[str], str | None]  # the text of another file in its folder
    place: str | None = None  # for a table that names none
    part: str = ""  # the name of a workbook's sheet
    location: str | None = None  # as it is cited

    @property
    def stem(self) -> str:
        return re.sub(
            r"(?i)(?:\.(?:csv|tsv|txt|gz|bz2|xls[xbm]?|ods|x?html?|docx|pdf))+$", "", self.file_name
        )


class Top(NamedTuple):
    """The header, as written too, and the cells of the lines above it."""

    header: Header
    headings: list[str]
    above: list[list[str]]

    @property
    def notes(self) -> dict[str, str]:
        """From lines such as "Last updated, 2025-04-15", by `column_name`."""
        return {column_name(cells[0]): cells[-1] for cells in self.above if len(cells) > 1}


class Table(NamedTuple):
    top: Top
    rows: list[tuple[int, list[str]]]  # with their line numbers
    footnotes: list[str]
    origin: Origin

    def named_rows(self) -> Iterator[tuple[int, dict[str, str]]]:
        names = [column_name(heading) for heading in self.top.headings]
        return ((line, dict(zip(names, cells, strict=True))) for line, cells in self.rows)


class TooManySeriesError(BadRecordError):
    """It ends the table, where any other fault costs only a cell."""


class Gathered(Generic[Key]):
    """Figures by series."""

    def __init__(self) -> None:
        self.figures: dict[Key, Figures] = {}
        self._conflicts: set[tuple[Key, str, str]] = set()

    def put(self, key: Key, place: str, period: str, value: float) -> None:
        """Raises BadRecordError."""
        periods = self.figures.setdefault(key, {}).setdefault(place[:200], {})
        if len(self.figures) > MAX_SERIES:
            raise TooManySeriesError(f"it has more than {MAX_SERIES:,} series; export fewer")
        if (key, place, period) in self._conflicts or periods.setdefault(period, value) != value:
            self._conflicts.add((key, place, period))
            periods.pop(period, None)
            raise BadRecordError(f"another row has a different figure for {period}, so neither is kept")
