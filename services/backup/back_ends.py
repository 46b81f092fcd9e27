"""What backing up and restoring need of a back end."""

from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from typing import NamedTuple, Protocol

from ...evidence.index import Encoding
from ...store.backends.migrations import Json
from ...store.leases import LEASES
from ...streams.resources import Resources
from ...streams.upkeep.rechecking import PROGRESS
from .archive import Half, Record

HOUSEKEEPING = (LEASES.name, PROGRESS.name)  # any run leaves these, and nobody would miss them


class Snapshot(NamedTuple):
    encoding: Encoding | None
    repositories: dict[str, int]  # every one that is stored, with its format
    records: Iterator[Record]


class BackEnd(Protocol):
    def snapshot(self) -> AbstractContextManager[Snapshot]:
        """Everything as it is at one moment, while others go on writing."""
        ...

    def holds(self, half: Half) -> bool:
        """Whether a restore would replace anything."""
        ...

    def staging(self, halves: Collection[Half]) -> AbstractContextManager[Resources]:
        """An empty place to restore into. On a clean exit, it replaces these halves."""
        ...

    def load(self, part: str, records: Sequence[Json]) -> None:
        """Tombstones, receipts or removals, which are kept only in their stored form."""
        ...

    def load_repository(self, name: str, format_: int, records: Sequence[Json]) -> None:
        """Without its indexed fields, which are filled in when its owner first opens it."""
        ...


def back_end_of(resources: Resources) -> BackEnd:
    from .embedded import EmbeddedBackEnd
    from .server import ServerBackEnd

    connection = resources.search_connection
    return (
        ServerBackEnd(connection, resources.settings) if connection else EmbeddedBackEnd(resources.settings)
    )
