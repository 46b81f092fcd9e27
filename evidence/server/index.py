"""The server back end of the evidence index."""

from collections.abc import Iterator, Sequence
from functools import partial

from ...schemas import SetupError, UnavailableError
from ...schemas.base import digest
from ...store.backends.inventory import LostError
from ...store.backends.server.connection import Connection
from ...store.backends.server.dialects import Json
from ...store.backends.server.table import Table, Write
from ..index import (
    AS_ENGLISH,
    SCORE_DIGITS,
    Analysis,
    Candidates,
    Collection,
    Encoding,
    Entry,
    Listed,
    OtherEncoderError,
    Progress,
    TextEncoder,
    Vectors,
    best,
    cosine,
)
from . import documents, reindexing
from .documents import to_entry
from .series import IS_SERIES, ServerSeries

_SPARE = 5  # neighbours past the cut, so that exact cosines and keys decide it


class ServerIndex:
    def __init__(
        self, connection: Connection, *, analysis: Analysis = AS_ENGLISH, copy: str | None = None
    ) -> None:
        """`copy` names an index that is made from the evidence. It keeps no record of removals."""
        self._connection, self._analysis, self._copy = connection, analysis, copy
        self._table = Table(connection, partial(documents.definition, copy=copy))
        self._removals = Table(connection, lambda _: documents.REMOVALS)
        self.series = ServerSeries(self._table, self._delete)
        self._in_use: Encoding | None = None
        self._checked_index = ""  # the one that was behind the alias when the encoder was last checked

    def encoding(self) -> Encoding | None:
        stored = documents.encoding_of(self._table.index()[1])
        return stored if stored and self._table.count(documents.HAS_VECTOR) else None

    def use_encoder(self, name: str, dimensions: int) -> None:
        wanted, mappings = Encoding(name, dimensions), self._table.index()[1]
        if documents.encoding_of(mappings) != wanted:
            if stored := self.encoding():
                raise OtherEncoderError.between(stored, wanted)
            if documents.dimensions_of(mappings) in (None, dimensions):
                self._map_vectors(mappings, dimensions)
                self._table.set_notes(mappings["_meta"] | {"encoder": name})
            else:  # it has no vectors to encode, but a field's dimensions cannot be changed in place
                reindexing.reindex(
                    self._connection, self._table, wanted, _no_encoding, lambda *_: None, self._copy
                )
        self._in_use = wanted

    def reindex(self, encoder: TextEncoder, on_progress: Progress | None = None) -> int:
        wanted, tell = Encoding(encoder.name, encoder.dimensions), on_progress or (lambda *_: None)
        count = reindexing.reindex(self._connection, self._table, wanted, encoder.encode, tell, self._copy)
        self._in_use = wanted
        return count

    def put(self, entries: Sequence[Entry]) -> None:
        by_key = {entry.key: entry for entry in entries}
        mappings = self._check_encoder()
        if dimensions := max((len(entry.vector) for entry in entries), default=0):
            self._map_vectors(mappings, dimensions)
        writes = [
            Write("index", key, documents.to_document(entry, self._analysis)) for key, entry in by_key.items()
        ]
        self._table.write(writes, refresh=True)
        if entries and not mappings["_meta"].get("is_filled"):
            self._note_filled(True)

    def with_ids(self, ids: Sequence[str]) -> list[Entry]:
        return list(self._matching({"terms": {"id_digest": [digest(id_) for id_ in set(ids)]}}))

    def remove(self, keys: Sequence[str]) -> int:
        return self._delete({"ids": {"values": list(keys)}})

    def remove_collection(self, name: str) -> int:
        return self._delete({"term": {"collection": name}})

    def removed(self, ids: Sequence[str]) -> set[str]:
        by_digest = {digest(id_): id_ for id_ in ids}
        return {by_digest[found] for found in self._removals.get(list(by_digest))}

    def collections(self) -> list[Collection]:
        groups: Json = {"size": 1_000, "sources": [{"name": {"terms": {"field": "collection"}}}]}
        checks = {"checks": {"filter": {"term": {"kind": "fact_check"}}}, "series": {"filter": IS_SERIES}}
        body = {"size": 0, "aggs": {"groups": {"composite": groups, "aggs": checks}}}
        found: list[Collection] = []
        while buckets := self._table.search(body)["aggregations"]["groups"]["buckets"]:
            for bucket in buckets:
                fact_checks, series = bucket["checks"]["doc_count"], bucket["series"]["doc_count"]
                passages = bucket["doc_count"] - fact_checks - series
                found.append(Collection(bucket["key"]["name"], passages, fact_checks, series))
            groups["after"] = buckets[-1]["key"]
        return found

    def search(
        self, queries: Sequence[str], vectors: Vectors | None, k: int, *, fact_checks: bool
    ) -> list[Candidates]:
        dialect, kind = self._connection.dialect, documents.kind_of(fact_checks)

        def matching(query: str) -> Json:
            match = {"match": {f"{kind}_terms": " ".join(self._analysis.of_query(query))}}
            return {"size": k, "query": match, "sort": ["_score", "key"], "track_total_hits": False}

        def bm25(hit: Json) -> float:
            return round(float(hit["sort"][0]) * dialect.bm25_scale, SCORE_DIGITS)

        if vectors is None:
            found = self._table.search_each(list(map(matching, queries)))
            return [Candidates(best(((to_entry(hit), bm25(hit)) for hit in each), k), []) for each in found]
        bodies: list[Json] = []
        for query, vector in zip(queries, vectors, strict=True):
            bodies.append(matching(query))
            bodies.append(dialect.nearest(f"{kind}_vector", documents.numbers(vector), k + _SPARE))
        hits = self._search_each(bodies)
        entries = {
            key: to_entry(hit) for key, hit in {hit["_id"]: hit for each in hits for hit in each}.items()
        }
        return [
            Candidates(
                best(((entries[hit["_id"]], bm25(hit)) for hit in by_words), k),
                best(((entries[hit["_id"]], cosine(entries[hit["_id"]], vector)) for hit in near), k),
            )
            for by_words, near, vector in zip(hits[::2], hits[1::2], vectors, strict=True)
        ]

    def checked_claims(self) -> Iterator[Entry]:
        return self._matching({"term": {"kind": "fact_check"}})

    def listed_fact_checks(self) -> dict[str, Listed]:
        fields, listed = ["collection", "evidence.id", "evidence.lang"], {}
        for page in self._table.pages({"term": {"kind": "fact_check"}}, ["key"], 5_000, source=fields):
            for hit in page:
                check = hit["_source"]["evidence"]
                listed[hit["_id"]] = Listed(check["id"], hit["_source"]["collection"], check.get("lang"))
        return listed

    def mark(self) -> int:
        reply = self._table.search({"size": 0, "aggs": {"last": {"max": {"field": "added"}}}})
        return int(reply["aggregations"]["last"]["value"] or 0)

    def added_between(self, after: int, last: int) -> Iterator[Entry]:
        return self._matching({"range": {"added": {"gt": after, "lte": last}}})

    def revision(self) -> str:
        # Every write has a random stamp, so their sum follows the contents with no counter to keep in step.
        # The server caches it until the index changes.
        reply = self._table.search({"size": 0, "aggs": {"stamps": {"stats": {"field": "stamp"}}}})
        stamps = reply["aggregations"]["stamps"]
        if not stamps["count"] and self._table.notes().get("is_filled") and not self._table.count():
            raise LostError.of(
                f"The index {self._table.alias}", "is empty, but its evidence was never removed"
            )
        return f"{stamps['count']}-{stamps['sum'] or 0:.0f}"

    def repair(self, *, accept_loss: bool = False) -> list[str]:
        if accept_loss and not self._table.count():
            self._note_filled(False)
        return []

    def close(self) -> None:
        """Nothing to do: the connection is closed by whoever made it."""

    def _matching(self, query: Json) -> Iterator[Entry]:
        return (to_entry(hit) for page in self._table.pages(query, ["key"], 1_000) for hit in page)

    def _search_each(self, bodies: Sequence[Json]) -> list[list[Json]]:
        """Searches by words and by meaning, in turn."""
        try:
            hits = self._table.search_each(bodies)
        except SetupError:
            if documents.dimensions_of(self._check_encoder()):
                raise
            by_words = self._table.search_each(bodies[::2])  # no vector was ever stored
            hits = [each for found in by_words for each in (found, [])]
        if not any(hits):
            self.revision()  # which tells an emptied index from one without this kind
        if self._in_use and any(each[0]["_index"] != self._checked_index for each in hits if each):
            self._check_encoder()
        return hits

    def _check_encoder(self) -> Json:
        """Another process may have reindexed since this one began. Returns the mappings."""
        index, mappings = self._table.index()
        stored = documents.encoding_of(mappings)
        if self._in_use and stored and stored != self._in_use:
            raise OtherEncoderError.between(stored, self._in_use)
        self._checked_index = index
        return mappings

    def _map_vectors(self, mappings: Json, dimensions: int) -> None:
        if not documents.dimensions_of(mappings):
            self._table.add_fields(documents.vector_fields(self._connection.dialect, dimensions))

    def _delete(self, query: Json) -> int:
        """Each removal is recorded before it is made."""
        count = 0
        for page in self._table.pages(query, ["key"], 5_000, source=["evidence.id", "heading.id"]):
            if not count:
                self._note_filled(False)
            sources = (hit["_source"] for hit in page)
            ids = {(each.get("evidence") or each["heading"])["id"] for each in sources}
            if not self._copy:
                self._removals.write([Write("index", digest(id_), {"id": id_}) for id_ in ids])
            count += self._table.delete([hit["_id"] for hit in page])
        self._table.refresh()
        if count and self._table.count():
            self._note_filled(True)
        return count

    def _note_filled(self, is_filled: bool) -> None:
        """An index that is noted as filled and is empty has been emptied by something else."""
        self._table.set_notes(self._table.notes() | {"is_filled": is_filled})


def _no_encoding(texts: Sequence[str]) -> Vectors:
    raise UnavailableError("Another process is adding evidence with another encoder.")
