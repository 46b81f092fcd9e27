"""One of our indices: a versioned mapping behind an alias, and reads and writes that are whole or fail."""

import json
import logging
import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from tenacity import retry_if_result

from ....schemas import BadRecordError, SetupError, UnavailableError
from ..inventory import LostError
from ..migrations import Migration, failed, steps
from . import rebuilding
from .connection import Connection, is_passing
from .dialects import Dialect, Json

MAX_BULK_BYTES = 5_000_000
# One shard keeps one set of word statistics. The replica comes by itself when there is a second node.
_SETTINGS = {"number_of_shards": 1, "auto_expand_replicas": "0-1"}

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Definition:
    name: str
    format: int
    properties: Json
    settings: Json = field(default_factory=dict)
    left_out_of_source: Sequence[str] = ()
    migrations: Sequence[Migration] = ()
    # From an old document and its id, which is also its field `id`, to the new documents by id.
    refill: Callable[[Sequence[Migration], str, Json], dict[str, Json]] | None = None
    is_listed: bool = True  # in the inventory


@dataclass(frozen=True)
class Write:
    action: Literal["index", "create", "delete"]
    id: str
    document: Json | None = None
    if_still: Json | None = None  # the document as it was read; a conflict if it has changed since

    def lines(self) -> bytes:
        target: Json = {"_id": self.id}
        if self.if_still:
            target |= {
                "if_seq_no": self.if_still["_seq_no"],
                "if_primary_term": self.if_still["_primary_term"],
            }
        return _lines([{self.action: target}, *([] if self.document is None else [self.document])])


class Table:
    """Made on first use. If it goes missing after that, that is an outage: it is never quietly made again."""

    def __init__(self, connection: Connection, define: Callable[[Dialect], Definition]) -> None:
        self._connection = connection
        self._define = define

    @cached_property
    def alias(self) -> str:
        definition = self._define(self._connection.dialect)
        alias = f"{self._connection.prefix}-{definition.name}"
        inventory = self._connection.inventory if definition.is_listed else None
        if not self._exists(alias):
            if inventory and definition.name in inventory.names() and not self._exists(alias):
                raise LostError.of(f"The index {alias}")
            self._create(f"{alias}-v{definition.format}", alias, definition)
        name, mappings = self._behind(alias)
        stored = mappings.get("_meta", {}).get("claimstream_format")
        if stored is None or name == alias:
            raise SetupError(f"The index {name} was not made by claimstream. Choose another search_prefix.")
        if stored > definition.format:
            raise SetupError(
                f"The index {name} has format {stored}, and this claimstream reads up to "
                f"{definition.format}. Upgrade claimstream, or choose another search_prefix."
            )
        lacks_fields = definition.refill and definition.properties.keys() - mappings.get("properties", {})
        if stored < definition.format or lacks_fields:
            self._migrate(alias, name, mappings["_meta"], definition)
        if inventory:
            inventory.add(definition.name)
        return alias

    def index(self) -> tuple[str, Json]:
        """The name and mappings of the index that is behind the alias now."""
        return self._behind(self.alias)

    def notes(self) -> Json:
        return dict(self.index()[1]["_meta"])

    def draft(self, definition: Definition, tag: str, notes: Json) -> tuple[str, "Table"]:
        """An index that can take this one's place. One that was begun under the same tag is kept."""
        name = f"{self._connection.prefix}-{definition.name}-v{definition.format}-{tag}"
        self._create(name, f"{name}-{rebuilding.DRAFT}", definition, notes)
        return name, self.at(f"{name}-{rebuilding.DRAFT}")

    def set_notes(self, notes: Json) -> None:
        self._connection.request("PUT", f"/{self.alias}/_mapping", {"_meta": notes})

    def add_fields(self, properties: Json) -> None:
        self._connection.request("PUT", f"/{self.alias}/_mapping", {"properties": properties})

    def write(self, writes: Sequence[Write], *, refresh: bool = False) -> list[int]:
        """Each write's status: 409 for a conflict, 404 for nothing to delete. No two may share an id.

        Those that the server was too busy for are sent again. If it refuses some for good, the rest are
        written all the same before `BadRecordError` is raised.
        """
        results: list[Json] = []
        chunk: list[bytes] = []
        size = 0
        for position, write in enumerate(writes, 1):
            chunk.append(write.lines())
            size += len(chunk[-1])
            if size >= MAX_BULK_BYTES or position == len(writes):
                results += self._bulk(chunk)
                chunk, size = [], 0
        if refresh and writes:
            self.refresh()
        if refused := [result for result in results if "error" in result and result["status"] != 409]:
            cause = self._connection.describe(refused[0]["status"], refused[0])
            raise BadRecordError(f"{self.alias} refused {len(refused)} of {len(writes)} records: {cause}")
        return [result["status"] for result in results]

    def get(self, ids: Sequence[str], *, fields: Sequence[str] = ()) -> dict[str, Json]:
        """Those that exist, as they are now: this needs no refresh."""
        if not ids:
            return {}
        path = f"/{self.alias}/_mget" + (f"?_source_includes={','.join(fields)}" if fields else "")
        documents = self._connection.request("POST", path, {"ids": list(ids)})["docs"]
        for document in documents:
            if "found" not in document:
                raise self._connection.failure(503, document)
        return {document["_id"]: document for document in documents if document["found"]}

    def search(self, body: Json) -> Json:
        return self._whole(self._connection.request("POST", f"/{self.alias}/_search", body))

    def search_each(self, bodies: Sequence[Json]) -> list[list[Json]]:
        """The hits of each search, in one request."""
        if not bodies:
            return []
        lines = _lines([line for body in bodies for line in ({}, body)])
        busy = retry_if_result(lambda reply: any(each.get("status") == 429 for each in reply["responses"]))
        send = self._connection.retrying(busy)
        replies = send(self._connection.request, "POST", f"/{self.alias}/_msearch", lines)["responses"]
        return [self._whole(reply)["hits"]["hits"] for reply in replies]

    def pages(
        self, query: Json, sort: Sequence[str], size: int, *, source: bool | list[str] = True
    ) -> Iterator[list[Json]]:
        """Every hit, however many. The fields of `sort` must tell any two documents apart."""
        body = {
            "query": query,
            "sort": list(sort),
            "size": size,
            "_source": source,
            "track_total_hits": False,
        }
        while hits := self.search(body)["hits"]["hits"]:
            yield hits
            if len(hits) < size:
                return
            body["search_after"] = hits[-1]["sort"]

    def count(self, query: Json | None = None) -> int:
        body = {"query": query or {"match_all": {}}, "size": 0, "track_total_hits": True}
        return int(self.search(body)["hits"]["total"]["value"])

    def delete(self, ids: Sequence[str], *, refresh: bool = False) -> int:
        return self.write([Write("delete", id_) for id_ in dict.fromkeys(ids)], refresh=refresh).count(200)

    def delete_matching(self, query: Json, sort: Sequence[str], *, refresh: bool = False) -> int:
        pages = self.pages(query, sort, 5_000, source=False)
        removed = sum(self.delete([hit["_id"] for hit in page]) for page in pages)
        if refresh and removed:
            self.refresh()
        return removed

    def refresh(self) -> None:
        shards = self._connection.request("POST", f"/{self.alias}/_refresh")["_shards"]
        if shards["failed"] or not shards["successful"]:
            raise UnavailableError(f"The index {self.alias} cannot be read now: a shard is down.")

    def _exists(self, alias: str) -> bool:
        return "error" not in self._connection.request(
            "GET", f"/{alias}/_mapping", allow="index_not_found_exception"
        )

    def _behind(self, alias: str) -> tuple[str, Json]:
        found = self._connection.request("GET", f"/{alias}/_mapping")
        if len(found) != 1:
            raise SetupError(f"{alias} must name one index, and names {len(found)}: {', '.join(found)}.")
        ((name, index),) = found.items()
        return name, index["mappings"]

    def at(self, alias: str) -> "Table":
        """The same kind of index under another name."""
        table = Table(self._connection, self._define)
        table.alias = alias
        return table

    def _migrate(self, alias: str, old: str, notes: Json, definition: Definition) -> None:
        due = steps(definition.migrations, notes["claimstream_format"], definition.format, f"The index {old}")
        assert definition.refill, "a definition with migrations needs a refill"
        log.info("Migrating the index %s to format %d", old, definition.format)
        name, draft = self.draft(definition, secrets.token_hex(4), notes)
        try:
            rebuilding.freeze(self._connection, old)
            source = self.at(old)
            source.refresh()
            for page in source.pages({"match_all": {}}, ["id"], 500):
                documents: dict[str, Json] = {}
                for hit in page:
                    documents |= definition.refill(due, hit["_id"], hit["_source"])
                draft.write([Write("index", *pair) for pair in documents.items()])
            draft.refresh()
            rebuilding.swap(self._connection, alias, old, name)
        except (SetupError, UnavailableError, ValueError, LookupError, TypeError) as error:
            standing, _ = self._behind(alias)
            if standing != name and (standing != old or not isinstance(error, UnavailableError)):
                rebuilding.discard(self._connection, name)  # unless a swap that timed out may yet happen
            if standing != old:
                return  # another process was first
            if isinstance(error, SetupError | UnavailableError):
                raise
            raise failed(f"The index {old}", definition.format, error) from error

    def _create(self, name: str, alias: str, definition: Definition, notes: Json | None = None) -> None:
        mappings = {
            "dynamic": False,
            "_meta": (notes or {}) | {"claimstream_format": definition.format},
            "_source": {"excludes": list(definition.left_out_of_source)},
            "properties": definition.properties,
        }
        body = {"settings": _SETTINGS | definition.settings, "mappings": mappings, "aliases": {alias: {}}}
        try:
            self._connection.request("PUT", f"/{name}", body, allow="resource_already_exists_exception")
        except SetupError as error:
            if "knn" in str(error):
                raise SetupError(f"{error} OpenSearch needs its k-NN plug-in.") from None
            raise

    def _bulk(self, writes: Sequence[bytes]) -> list[Json]:
        results: dict[int, Json] = {}
        # Without `require_alias`, writing to a deleted index would make a new one with a guessed mapping.
        path = f"/{self.alias}/_bulk?require_alias=true&timeout=5s&filter_path=items.*.status,items.*.error"

        def send_the_rest() -> bool:
            waiting = [n for n in range(len(writes)) if n not in results or is_passing(results[n]["status"])]
            items = self._connection.request("POST", path, b"".join(writes[n] for n in waiting))["items"]
            for n, item in zip(waiting, items, strict=True):
                (results[n],) = item.values()
            return any(is_passing(result["status"]) for result in results.values())

        self._connection.retrying(retry_if_result(bool))(send_the_rest)
        for result in results.values():
            if "error" in result and result["status"] != 409:
                failure = self._connection.failure(result["status"], result)
                if result["status"] != 400 or isinstance(failure, UnavailableError):
                    raise failure
        return list(results.values())

    def _whole(self, reply: Json) -> Json:
        if "error" in reply:
            raise self._connection.failure(reply.get("status", 500), reply)
        return whole(reply, f"the index {self.alias}")


def whole(reply: Json, place: str) -> Json:
    shards = reply["_shards"]
    if reply["timed_out"] or shards["failed"] or not 0 < shards["total"] <= shards["successful"]:
        raise UnavailableError(f"Only part of {place} answered.")
    return reply


def _lines(values: Sequence[Json]) -> bytes:
    return "".join(json.dumps(value, separators=(",", ":")) + "\n" for value in values).encode()
