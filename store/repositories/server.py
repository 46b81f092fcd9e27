"""A repository as an index of the search server."""

from collections.abc import Iterator, Sequence

from ...schemas import UnavailableError
from ..backends.migrations import Migration
from ..backends.server import Connection
from ..backends.server.dialects import Json
from ..backends.server.table import Definition, Table, Write
from .base import EVERYTHING, MAX_FOUND, Change, Query, RecordKind, Repository, T, as_number

_MAX_ROUNDS = 50


class ServerRepository(Repository[T]):
    def __init__(self, connection: Connection, kind: RecordKind[T]) -> None:
        self._kind = kind
        properties = {
            **{name: {"type": "keyword"} for name in ("id", *kind.keywords)},
            **{name: {"type": "double"} for name in kind.numbers},
        }
        definition = Definition(
            kind.name, kind.format, properties, migrations=kind.migrations, refill=self._refilled
        )
        self._table = Table(connection, lambda _: definition)

    def get(self, ids: Sequence[str]) -> dict[str, T]:
        return {id_: self._record(document) for id_, document in self._table.get(ids).items()}

    def update(self, ids: Sequence[str], change: Change[T]) -> dict[str, T | None]:
        written: dict[str, T | None] = {}
        waiting = set(ids)
        for _ in range(_MAX_ROUNDS):
            if not waiting:
                return written
            held = self._table.get(list(dict.fromkeys(ids)))
            wanted = change({id_: self._record(document) for id_, document in held.items()})
            wanted = {id_: new for id_, new in wanted.items() if id_ in waiting}
            writes = [
                self._write(id_, new, held.get(id_))
                for id_, new in wanted.items()
                if new is not None or id_ in held
            ]
            statuses = self._table.write(writes, refresh=True)
            waiting = {write.id for write, status in zip(writes, statuses, strict=True) if status == 409}
            written |= {id_: new for id_, new in wanted.items() if id_ not in waiting}
        raise UnavailableError(f"Other workers keep changing the same {self._kind.name}.")

    def find(
        self,
        query: Query = EVERYTHING,
        *,
        by: str | None = None,
        descending: bool = False,
        limit: int = MAX_FOUND,
    ) -> list[T]:
        order = [{by: "desc" if descending else "asc"}] if by else []
        body = {"query": _filter(query), "sort": [*order, "id"], "size": min(limit, MAX_FOUND)}
        return [self._record(hit) for hit in self._table.search(body)["hits"]["hits"]]

    def items(self, query: Query = EVERYTHING) -> Iterator[tuple[str, T]]:
        for page in self._table.pages(_filter(query), ["id"], 500):
            yield from ((hit["_id"], self._record(hit)) for hit in page)

    def count(self, query: Query = EVERYTHING) -> int:
        body = {"query": _filter(query), "size": 0, "track_total_hits": True}
        return int(self._table.search(body)["hits"]["total"]["value"])

    def _record(self, document: Json) -> T:
        return self._kind.model.model_validate(document["_source"]["record"])

    def _write(self, id_: str, record: T | None, held: Json | None) -> Write:
        if record is None:
            return Write("delete", id_, if_still=held)
        return Write("index" if held else "create", id_, self._document(id_, record), if_still=held)

    def _refilled(self, steps: Sequence[Migration], id_: str, document: Json) -> dict[str, Json]:
        records = self._kind.migrated(steps, id_, document["record"])
        return {id_: self._document(id_, record) for id_, record in records.items()}

    def _document(self, id_: str, record: T) -> Json:
        return {
            **{name: getattr(record, name) for name in self._kind.keywords},
            **{name: as_number(getattr(record, name)) for name in self._kind.numbers},
            "id": id_,
            "record": record.model_dump(mode="json"),
        }


def _filter(query: Query) -> Json:
    filters = [
        *({"terms": {name: list(values)}} for name, values in query.among.items()),
        *({"range": {name: {"gte": as_number(bound)}}} for name, bound in query.at_least.items()),
        *({"range": {name: {"lt": as_number(bound)}}} for name, bound in query.below.items()),
    ]
    return {"bool": {"filter": filters}}
