"""Series on the search server: a document each, in the evidence index but with nothing to search by."""

import base64
import secrets
from collections.abc import Callable, Sequence

from ...store.backends.server.dialects import Json
from ...store.backends.server.table import Table, Write
from ..statistics.series import Heading, Series

IS_SERIES = {"term": {"kind": "series"}}


class ServerSeries:
    def __init__(self, table: Table, delete: Callable[[Json], int]) -> None:
        """`delete` removes what a query matches, and records that."""
        self._table, self._delete = table, delete

    def put(self, series: Series) -> None:
        document = {
            "key": series.heading.key,
            "collection": series.heading.collection,
            "kind": "series",
            "stamp": secrets.randbits(30),
            "heading": series.heading.model_dump(mode="json"),
            "packed": base64.b64encode(series.packed()).decode(),
        }
        self._table.write([Write("index", series.heading.key, document)], refresh=True)

    def headings(self) -> list[Heading]:
        pages = self._table.pages(IS_SERIES, ["key"], 1_000, source=["heading"])
        return [Heading.model_validate(hit["_source"]["heading"]) for page in pages for hit in page]

    def get(self, key: str) -> Series | None:
        found = self._table.get([key]).get(key)
        return Series.unpacked(base64.b64decode(found["_source"]["packed"])) if found else None

    def remove(self, keys: Sequence[str]) -> int:
        return self._delete({"ids": {"values": list(keys)}})
