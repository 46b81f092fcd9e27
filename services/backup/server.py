"""Backing up and restoring the indices under a prefix."""

import secrets
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import NamedTuple

from ...evidence.server import documents
from ...schemas import DeadLetter, SetupError, UnavailableError, Verdict
from ...schemas.base import digest
from ...store.backends.migrations import Json
from ...store.backends.server import Connection
from ...store.backends.server.inventory import INVENTORY
from ...store.backends.server.rebuilding import DRAFT
from ...store.backends.server.table import Definition, Table, Write, whole
from ...store.server import definitions
from ...store.times import microseconds
from ...streams.resources import Resources
from ...streams.settings import Settings
from . import archive
from .archive import Half, Record
from .back_ends import HOUSEKEEPING, Snapshot

_KEEP_ALIVE = "10m"  # between two pages
_STAGE = "restored"


class _Index(NamedTuple):
    name: str
    mappings: Json


class ServerBackEnd:
    def __init__(self, connection: Connection, settings: Settings) -> None:
        self._connection, self._settings = connection, settings

    @contextmanager
    def snapshot(self) -> Iterator[Snapshot]:
        """One scroll over all the indices, which fixes its view of them as it opens."""
        indices = self._indices(self._connection.prefix)
        names = ",".join(each.name for each in indices.values())
        for _ in range(2):  # the first may be slow; the second leaves the indices moments apart
            if self._connection.request("POST", f"/{names}/_refresh")["_shards"]["failed"]:
                raise UnavailableError("An index cannot be read now: a shard is down.")
        body = {"size": 500, "sort": ["_doc"], "track_total_hits": True}
        first = self._connection.request("POST", f"/{names}/_search?scroll={_KEEP_ALIVE}", body)
        try:
            yield Snapshot(
                documents.encoding_of(indices[archive.ENTRIES].mappings),
                {
                    part: index.mappings["_meta"]["claimstream_format"]
                    for part, index in indices.items()
                    if part not in archive.OWN_PARTS
                },
                self._records(first, {index.name: part for part, index in indices.items()}),
            )
        finally:
            with suppress(SetupError, UnavailableError):  # it expires by itself
                self._connection.request("DELETE", "/_search/scroll", {"scroll_id": first["_scroll_id"]})

    def holds(self, half: Half) -> bool:
        for part, index in self._indices(self._connection.prefix).items():
            is_content = part in (archive.ENTRIES, archive.VERDICTS) or part not in archive.OWN_PARTS
            if archive.half_of(part) == half and is_content and part not in HOUSEKEEPING:
                self._connection.request("POST", f"/{index.name}/_refresh")
                if self._connection.request("GET", f"/{index.name}/_count")["count"]:
                    return True
        return False

    @contextmanager
    def staging(self, halves: Collection[Half]) -> Iterator[Resources]:
        """Indices under a prefix of their own, to which one request then moves the aliases."""
        stage = f"{self._connection.prefix}-{_STAGE}-{secrets.token_hex(4)}"
        self._discard_stages()
        try:
            with Resources(self._settings.model_copy(update={"search_prefix": stage})) as staged:
                assert staged.search_connection
                staged.search_connection.inventory = None
                yield staged
            self._adopt(stage, halves)
        finally:
            with suppress(UnavailableError):
                self._discard_stages()

    def load(self, part: str, records: Sequence[Json]) -> None:
        if part == archive.REMOVALS:
            self._write(documents.REMOVALS, {digest(each["id"]): each for each in records})
        elif part == archive.TOMBSTONES:
            self._write(definitions.TOMBSTONES, {each["id"]: each for each in records})
        else:
            self._write(definitions.RECEIPTS, dict(map(_receipt, records)))

    def load_repository(self, name: str, format_: int, records: Sequence[Json]) -> None:
        definition = Definition(name, format_, {"id": {"type": "keyword"}})
        self._write(definition, {each["id"]: each for each in records})

    def _write(self, definition: Definition, by_id: Mapping[str, Json]) -> None:
        Table(self._connection, lambda _: definition).write([Write("index", *pair) for pair in by_id.items()])

    def _aliases(self, prefix: str) -> dict[str, str]:
        """The index behind each, by what follows the prefix."""
        found = self._connection.request("GET", f"/{prefix}-*/_alias?expand_wildcards=open,closed")
        return {
            alias.removeprefix(f"{prefix}-"): name
            for name, index in found.items()
            for alias in index["aliases"]
            if alias.startswith(f"{prefix}-")
        }

    def _indices(self, prefix: str) -> dict[str, _Index]:
        """Ours, by part. Another installation's prefix may begin with this one."""
        aliases, indices = self._aliases(prefix), {}
        signs = (INVENTORY.name, archive.TOMBSTONES, archive.RECEIPTS, archive.DEAD_LETTERS)
        ends = (part.removesuffix(sign) for part in aliases for sign in signs if part.endswith(f"-{sign}"))
        others = (f"{_STAGE}-", *ends)
        for part, name in aliases.items():
            if part == INVENTORY.name or part.endswith(f"-{DRAFT}"):
                continue
            if part in archive.OWN_PARTS or not part.startswith(others):
                mappings = self._connection.request("GET", f"/{name}/_mapping")[name]["mappings"]
                is_known = part in archive.OWN_PARTS or _is_repository(mappings)
                if is_known and "claimstream_format" in mappings.get("_meta", {}):
                    indices[part] = _Index(name, mappings)
        return indices

    def _records(self, reply: Json, parts: Mapping[str, str]) -> Iterator[Record]:
        left = reply["hits"]["total"]["value"]
        while hits := whole(reply, "the indices")["hits"]["hits"]:
            yield from (_record(parts[hit["_index"]], hit["_id"], hit["_source"]) for hit in hits)
            left -= len(hits)
            body = {"scroll": _KEEP_ALIVE, "scroll_id": reply["_scroll_id"]}
            reply = self._connection.request("POST", "/_search/scroll", body)
        if left:  # a page whose reply was lost is not sent again
            raise UnavailableError("The search server left records out. Back up again.")

    def _adopt(self, stage: str, halves: Collection[Half]) -> None:
        prefix, inventory = self._connection.prefix, self._connection.inventory
        old, new = (
            {
                part: index.name
                for part, index in self._indices(each).items()
                if archive.half_of(part) in halves
            }
            for each in (prefix, stage)
        )
        self._connection.request("POST", f"/{','.join(new.values())}/_refresh")
        actions: list[Json] = [{"remove_index": {"index": name}} for name in old.values()]
        for part, name in new.items():
            actions.append({"remove": {"index": name, "alias": f"{stage}-{part}"}})
            actions.append({"add": {"index": name, "alias": f"{prefix}-{part}"}})
        self._connection.request("POST", "/_aliases", {"actions": actions})
        if inventory:
            for part in inventory.names() - new.keys():
                if archive.half_of(part) in halves:
                    inventory.forget(part)
            for part in new:
                inventory.add(part)

    def _discard_stages(self) -> None:
        for name in self._aliases(f"{self._connection.prefix}-{_STAGE}").values():
            self._connection.request("DELETE", f"/{name}", allow="index_not_found_exception")


def _is_repository(mappings: Json) -> bool:
    fields = mappings.get("properties", {})
    return fields.get("id") == {"type": "keyword"} and all(
        field.get("type") in ("keyword", "double") for field in fields.values()
    )


def _record(part: str, id_: str, source: Json) -> Record:
    def only(names: Collection[str]) -> Json:
        return {name: value for name, value in source.items() if name in names}

    if part == archive.ENTRIES and source["kind"] == "series":
        return archive.SERIES, only(["packed"])
    if part == archive.RECEIPTS:
        return part, {"id": id_, "record": only(source.keys() - {"micros"})}
    if part in (archive.TOMBSTONES, archive.REMOVALS):
        return part, source
    fields: dict[str, Collection[str]] = {
        archive.ENTRIES: ("key", "collection", "evidence", "vector"),
        archive.VERDICTS: Verdict.model_fields,
        archive.DEAD_LETTERS: DeadLetter.model_fields,
    }
    return part, only(fields.get(part, ("id", "record")))


def _receipt(saved: Json) -> tuple[str, Json]:
    record = saved["record"]
    id_ = saved.get("id") or digest(record["post"], record["id"])
    return id_, record | {"micros": microseconds(datetime.fromisoformat(record["at"]))}
