"""What every reader is given, and the text and tables that a document is read into."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from ..statistics.series import Series
from .rows import Finding
from .series.source import Origin

Found = Iterator[Finding | Series]
Located = Iterator[tuple[int | None, Finding | Series]]  # with the line, if it has one


@dataclass(frozen=True)
class Choices:
    place: str | None = None  # of tables that name none
    introductions: bool = False  # of Wikipedia's articles, and no more
    words_only: bool | None = None  # whether passages go unencoded; by default, those of Wikipedia's dumps
    columns: Mapping[str, str] = field(default_factory=dict)  # a field, and the heading that it is under


@dataclass(frozen=True)
class Document:
    id: str
    origin: Origin
    choices: Choices
    title: str = ""
    url: str | None = None
    publisher: str | None = None
    date: str | None = None
    tab_title: str = ""  # a page's <title>, which often names the site
    sheet: str = ""  # of a workbook

    def source(self, location: str | None = None) -> dict[str, str | None]:
        """The fields that all of its evidence shares."""
        shared = ("id", "title", "url", "publisher", "date")
        return {name: getattr(self, name) for name in shared} | {"location": location}

    def at(self, place: str) -> str:
        """A location in it, for a citation."""
        return f"{self.origin.file_name}, {place}"


class Table(NamedTuple):
    rows: Sequence[Sequence[str]]  # a merged cell's text is in each place that it covers
    caption: str = ""
    has_headings: bool = True  # false if the markup says that its first row is like the others


class Part(NamedTuple):
    """A page of a PDF, or the whole of another document."""

    text: str
    tables: Sequence[Table] = ()
    location: str | None = None
