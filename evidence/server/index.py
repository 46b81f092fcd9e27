"""The server back end of the evidence index."""

import base64
import secrets
import time
from collections.abc import Iterator, Sequence

import numpy as np

from ...models.encoder import DIMENSIONS
from ...schemas import Evidence
from ...schemas.base import digest
from ...store.backends.server.connection import Connection
from ...store.backends.server.dialects import Dialect, Json
from ...store.backends.server.table import Definition, Table, Write
from ...text import words
from ..index import SCORE_DIGITS, Candidates, Collection, Entry, Vectors, best, cosine, other_encoder
from .series import IS_SERIES, ServerSeries

FORMAT = 1  # rises with `words.VERSION` too, since the terms are stored
_SPARE = 5  # neighbours past the cut, so that exact cosines and keys decide it
_KEYWORD = {"type": "keyword"}


def _define(dialect: Dialect) -> Definition:
    # Fields of their own give fact-checks and passages separate word statistics and separate vector graphs.
    searched = {}
    for kind in ("fact_check", "passage"):
        searched[f"{kind}_terms"] = {"type": "text", "analyzer": "whitespace", "index_options": "freqs"}
        searched[f"{kind}_vector"] = dialect.vector_field(DIMENSIONS)
    properties = {
        "key": _KEYWORD,
        "id_digest": _KEYWORD,
        "collection": _KEYWORD,
        "kind": _KEYWORD,
        "stamp": {"type": "integer", "index": False},
        "added": {"type": "long"},
        "evidence": {"type": "object", "enabled": False},
        "vector": {"type": "binary"},  # exact, and a third of the size of a list of numbers
    }
    return Definition("evidence", FORMAT, properties | searched, dialect.vector_settings(), list(searched))


class ServerIndex:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._table = Table(connection, _define)
        self.series = ServerSeries(self._table)

    def use_encoder(self, name: str) -> None:
        notes = self._table.notes()
        if notes.get("encoder") != name:
            if "encoder" in notes and self._table.count() > len(self.series.headings()):
                raise other_encoder(notes["encoder"], name)
            self._table.set_notes(notes | {"encoder": name})

    def put(self, entries: Sequence[Entry]) -> None:
        by_key = {entry.key: entry for entry in entries}
        self._table.write(
            [Write("index", key, _document(entry)) for key, entry in by_key.items()], refresh=True
        )

    def with_ids(self, ids: Sequence[str]) -> list[Entry]:
        return list(self._matching({"terms": {"id_digest": [digest(id_) for id_ in set(ids)]}}))

    def remove(self, keys: Sequence[str]) -> int:
        return self._table.delete(keys, refresh=True)

    def remove_collection(self, name: str) -> int:
        return self._table.delete_matching({"term": {"collection": name}}, ["key"], refresh=True)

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
        self, queries: Sequence[str], vectors: Vectors, k: int, *, fact_checks: bool
    ) -> list[Candidates]:
        dialect, kind = self._connection.dialect, _kind(fact_checks)
        bodies: list[Json] = []
        for query, vector in zip(queries, vectors, strict=True):
            match = {"match": {f"{kind}_terms": " ".join(words.query_terms(query))}}
            bodies.append({"size": k, "query": match, "sort": ["_score", "key"], "track_total_hits": False})
            bodies.append(dialect.nearest(f"{kind}_vector", _numbers(vector), k + _SPARE))
        hits = self._table.search_each(bodies)
        entries = {
            key: _entry(hit) for key, hit in {hit["_id"]: hit for each in hits for hit in each}.items()
        }

        def bm25(hit: Json) -> float:
            return round(float(hit["sort"][0]) * dialect.bm25_scale, SCORE_DIGITS)

        return [
            Candidates(
                best(((entries[hit["_id"]], bm25(hit)) for hit in by_words), k),
                best(((entries[hit["_id"]], cosine(entries[hit["_id"]], vector)) for hit in near), k),
            )
            for by_words, near, vector in zip(hits[::2], hits[1::2], vectors, strict=True)
        ]

    def checked_claims(self) -> Iterator[Entry]:
        return self._matching({"term": {"kind": "fact_check"}})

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
        return f"{stamps['count']}-{stamps['sum'] or 0:.0f}"

    def close(self) -> None:
        """Nothing to do: the connection is closed by whoever made it."""

    def _matching(self, query: Json) -> Iterator[Entry]:
        return (_entry(hit) for page in self._table.pages(query, ["key"], 1_000) for hit in page)


def _kind(is_fact_check: bool) -> str:
    return "fact_check" if is_fact_check else "passage"


def _numbers(vector: Vectors) -> list[float]:
    numbers: list[float] = vector.astype(np.float64).round(6).tolist()
    return numbers


def _document(entry: Entry) -> Json:
    kind = _kind(entry.evidence.is_fact_check)
    return {
        "key": entry.key,
        "id_digest": digest(entry.evidence.id),
        "collection": entry.collection,
        "kind": kind,
        "stamp": secrets.randbits(30),
        "added": time.time_ns() // 1_000,
        "evidence": entry.evidence.model_dump(mode="json", exclude_none=True),
        "vector": base64.b64encode(entry.vector.astype("<f4").tobytes()).decode(),
        f"{kind}_terms": words.indexed_terms(entry.evidence),
        f"{kind}_vector": _numbers(entry.vector),
    }


def _entry(hit: Json) -> Entry:
    source = hit["_source"]
    vector = np.frombuffer(base64.b64decode(source["vector"]), "<f4")
    return Entry(source["key"], source["collection"], Evidence.model_validate(source["evidence"]), vector)
