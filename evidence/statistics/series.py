"""A series: one measure, for some places and periods."""

import zlib
from collections.abc import Sequence
from typing import Literal, Protocol, Self

from ...schemas.base import Value

WORLD_BANK = "World Bank"
OWID = "Our World in Data"
FRED = "FRED"
IMF = "IMF"
NOWHERE = ""  # the place of a table that names none


class Heading(Value):
    """What is known of a series without loading its figures."""

    version: Literal[1] = 1
    key: str = ""  # unique in the index, where `id` need not be
    collection: str = ""
    id: str
    name: str
    unit: str = ""
    context: str = ""  # what else its table says: a title, and what kind of places it has
    definition: str = ""
    publisher: str | None = None
    url: str | None = None
    location: str | None = None  # its file, with the sheet
    date: str | None = None  # of the release
    fingerprint: str = ""  # of its name, unit and figures

    @property
    def title(self) -> str:
        return self.name if self.unit.lower() in self.name.lower() else f"{self.name} ({self.unit})"


class Series(Value):
    heading: Heading
    figures: dict[str, dict[str, float]]  # by place, then by period; see `places` and `periods`

    @property
    def size(self) -> int:
        return sum(map(len, self.figures.values()))

    def packed(self) -> bytes:
        return zlib.compress(self.model_dump_json().encode(), 1)

    @classmethod
    def unpacked(cls, packed: bytes) -> Self:
        return cls.model_validate_json(zlib.decompress(packed))


class SeriesStore(Protocol):
    def put(self, series: Series) -> None:
        """Add or replace by key."""
        ...

    def headings(self) -> list[Heading]:
        """In order of key."""
        ...

    def get(self, key: str) -> Series | None: ...

    def remove(self, keys: Sequence[str]) -> int: ...
