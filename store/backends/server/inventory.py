"""The indices that have been made under a prefix."""

from pathlib import Path

from ....schemas.base import digest
from ..inventory import FOLDER, FolderInventory
from .connection import Connection
from .table import Definition, Table, Write

INVENTORY = Definition("inventory", 1, {"id": {"type": "keyword"}}, is_listed=False)


class ServerInventory:
    """Kept on the server, for new machines, and in the home, for a server that has lost everything."""

    def __init__(self, connection: Connection, home: Path) -> None:
        self._connection = connection
        self._local = FolderInventory(home / FOLDER / digest(connection.address, connection.prefix))

    def names(self) -> set[str]:
        return self._shared(self._table()) | self._local.names()

    def add(self, name: str) -> None:
        if not (table := self._table()).get([name]):
            table.write([Write("index", name, {"id": name})], refresh=True)
        self._local.add(name)

    def forget(self, name: str) -> None:
        self._table().delete([name], refresh=True)
        self._local.forget(name)

    def lost(self) -> list[str]:
        prefix, listed = self._connection.prefix, self.names()
        found = self._connection.request("GET", f"/{prefix}-*/_alias?expand_wildcards=open,closed")
        aliases = {alias for index in found.values() for alias in index["aliases"]}
        return sorted(name for name in listed if f"{prefix}-{name}" not in aliases)

    def _table(self) -> Table:
        """Opened anew each time, since it may have been lost with the rest."""
        return Table(self._connection, lambda _: INVENTORY)

    def _shared(self, table: Table) -> set[str]:
        return {hit["_id"] for page in table.pages({"match_all": {}}, ["id"], 1_000) for hit in page}
