"""The embedded back end of the evidence index."""

import sqlite3
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from ...store.backends.sqlite import Database, select_in
from ..index import (
    AS_ENGLISH,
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
    cosines,
)
from . import reindexing, rows
from .series import EmbeddedSeries
from .vector_search import EXACT_LIMIT, VectorSearch
from .word_search import DamagedWordsError, WordSearch

_KINDS = (True, False)  # fact-checks and passages are searched apart, each with its own word statistics
_QUERIES_AT_ONCE = 64  # bounds the matrix of cosines


class EmbeddedIndex:
    def __init__(
        self, folder: Path | str, *, exact_limit: int = EXACT_LIMIT, analysis: Analysis = AS_ENGLISH
    ) -> None:
        folder = Path(folder)
        self._database = Database(folder / "evidence.db", rows.LAYOUT)
        self.series = EmbeddedSeries(folder, self._record_removed_series)
        self._in_use: Encoding | None = None
        self._words = {kind: WordSearch(folder, analysis, fact_checks=kind) for kind in _KINDS}
        self._vectors = {
            kind: VectorSearch(folder, fact_checks=kind, exact_limit=exact_limit) for kind in _KINDS
        }

    def encoding(self) -> Encoding | None:
        with self._database.reading() as connection:
            return rows.encoding(connection) if rows.has_vectors(connection) else None

    def use_encoder(self, name: str, dimensions: int) -> None:
        wanted = Encoding(name, dimensions)
        with self._database.reading() as connection:
            stored = rows.encoding(connection)
        if stored != wanted:
            with self._database.writing() as connection:
                if (
                    (stored := rows.encoding(connection))
                    and stored != wanted
                    and rows.has_vectors(connection)
                ):
                    raise OtherEncoderError.between(stored, wanted)
                connection.execute("UPDATE state SET encoder = ?, dimensions = ?", wanted)
        self._in_use = wanted

    def reindex(self, encoder: TextEncoder, on_progress: Progress | None = None) -> int:
        count = reindexing.reindex(self._database, encoder, on_progress or (lambda *_: None))
        self._in_use = Encoding(encoder.name, encoder.dimensions)
        self._after_change()
        return count

    def put(self, entries: Sequence[Entry]) -> None:
        by_key = {entry.key: entry for entry in entries}
        self._catch_up()  # before the counter moves on, while a folder that is ahead of it can be told
        with self._database.writing() as connection:
            self._check_encoder(connection)
            connection.executemany("DELETE FROM entries WHERE key = ?", [(key,) for key in by_key])
            rows.insert(connection, list(by_key.values()))
        self._after_change()

    def with_ids(self, ids: Sequence[str]) -> list[Entry]:
        with self._database.reading() as connection:
            found = select_in(connection, f"{rows.SELECT} WHERE id IN", list(set(ids)))
            return sorted(map(rows.to_entry, found), key=lambda entry: entry.key)

    def remove(self, keys: Sequence[str]) -> int:
        return self._remove("key", keys)

    def remove_collection(self, name: str) -> int:
        series = [heading.key for heading in self.series.headings() if heading.collection == name]
        return self._remove("collection", [name]) + self.series.remove(series)

    def removed(self, ids: Sequence[str]) -> set[str]:
        with self._database.reading() as connection:
            return {
                id_
                for table in ("removals", "removed_ids")
                for (id_,) in select_in(connection, f"SELECT DISTINCT id FROM {table} WHERE id IN", list(ids))
            }

    def collections(self) -> list[Collection]:
        query = "SELECT collection, sum(NOT fact_check), sum(fact_check) FROM entries GROUP BY 1"
        with self._database.reading() as connection:
            sizes = {name: (passages, checks) for name, passages, checks in connection.execute(query)}
        series = Counter(heading.collection for heading in self.series.headings())
        return [
            Collection(name, *sizes.get(name, (0, 0)), series[name]) for name in sorted({*sizes, *series})
        ]

    def search(
        self, queries: Sequence[str], vectors: Vectors | None, k: int, *, fact_checks: bool
    ) -> list[Candidates]:
        with suppress(DamagedWordsError), self._database.reading() as connection:
            position = rows.position(connection)
            if self._words[fact_checks].open_at(position) and self._vectors[fact_checks].ready_at(position):
                return self._search(connection, queries, vectors, k, fact_checks)
        # Another process is between its two commits, or was killed there, or the words are damaged.
        with self._database.writing() as connection:
            self._vectors[fact_checks].discard_foreign(connection)
            self._words[fact_checks].catch_up(connection)
            self._words[fact_checks].open_at(rows.position(connection))
            return self._search(connection, queries, vectors, k, fact_checks)

    def checked_claims(self) -> Iterator[Entry]:
        return self._entries_after(0, "fact_check = 1")

    def listed_fact_checks(self) -> dict[str, Listed]:
        query = (
            "SELECT key, id, collection, json_extract(evidence, '$.lang') FROM entries WHERE fact_check = 1"
        )
        with self._database.reading() as connection:
            return {key: Listed(*rest) for key, *rest in connection.execute(query)}

    def mark(self) -> int:
        with self._database.reading() as connection:
            return rows.position(connection)[1]

    def added_between(self, after: int, last: int) -> Iterator[Entry]:
        return self._entries_after(after, f"number <= {last:d}")

    def _entries_after(self, last: int, condition: str) -> Iterator[Entry]:
        query = f"{rows.SELECT} WHERE {condition} AND number > ? ORDER BY number LIMIT 1000"
        while True:
            with self._database.reading() as connection:
                page = connection.execute(query, (last,)).fetchall()
            if not page:
                return
            yield from map(rows.to_entry, page)
            last = page[-1][0]

    def revision(self) -> str:
        with self._database.reading() as connection:
            return "{}-{}".format(*rows.position(connection)) + self.series.revision()

    def repair(self, *, accept_loss: bool = False) -> list[str]:
        with self._database.writing():  # or another writer's merge could look like damage
            found = {
                "the word index": [search.is_damaged() for search in self._words.values()],
                "the vectors' clusters": [search.discard_damaged() for search in self._vectors.values()],
            }
        self._after_change()
        return [name for name, damaged in found.items() if any(damaged)]

    def close(self) -> None:
        self.series.close()
        self._database.close()

    def _check_encoder(self, connection: sqlite3.Connection) -> None:
        """Another process may have reindexed since this one began."""
        stored = rows.encoding(connection)
        if self._in_use and stored and stored != self._in_use:
            raise OtherEncoderError.between(stored, self._in_use)

    def _record_removed_series(self, ids: Sequence[str]) -> None:
        with self._database.writing() as connection:
            connection.executemany("REPLACE INTO removed_ids VALUES (?)", [(id_,) for id_ in ids])

    def _remove(self, column: str, values: Sequence[str]) -> int:
        self._catch_up()
        with self._database.writing() as connection:
            statement = f"DELETE FROM entries WHERE {column} = ?"
            removed = connection.executemany(statement, [(value,) for value in values]).rowcount
        self._after_change()
        return max(removed, 0)

    def _catch_up(self) -> None:
        with self._database.writing() as connection:
            for kind in _KINDS:
                self._vectors[kind].discard_foreign(connection)
                self._words[kind].catch_up(connection)

    def _after_change(self) -> None:
        self._catch_up()
        with self._database.reading() as connection:
            for search in self._vectors.values():
                search.save(connection)

    def _search(
        self,
        connection: sqlite3.Connection,
        queries: Sequence[str],
        vectors: Vectors | None,
        k: int,
        kind: bool,
    ) -> list[Candidates]:
        self._check_encoder(connection)
        if vectors is None:
            return [self._by_words(connection, query, k, kind) for query in queries]
        words, meaning = self._words[kind], self._vectors[kind].current(connection)
        found = []
        for start in range(0, len(queries), _QUERIES_AT_ONCE):
            part = slice(start, start + _QUERIES_AT_ONCE)
            by_words = [words.search(query, k) for query in queries[part]]
            by_meaning = meaning.nearest(connection, vectors[part], k)
            numbers = {number for scored in by_words for number, _ in scored}.union(*by_meaning)
            entries = meaning.entries(connection, numbers)
            for scored, nearest, vector in zip(by_words, by_meaning, vectors[part], strict=True):
                # The words may be a commit ahead of this view of the rows.
                matched = [(entries[number], score) for number, score in scored if number in entries]
                near = [entries[number] for number in nearest]
                found.append(
                    Candidates(best(matched, k), best(zip(near, cosines(near, vector), strict=True), k))
                )
        return found

    def _by_words(self, connection: sqlite3.Connection, query: str, k: int, kind: bool) -> Candidates:
        scores = dict(self._words[kind].search(query, k))
        entries = rows.lazy_entries(connection, scores)
        return Candidates(best(((entry, scores[number]) for number, entry in entries.items()), k), [])
