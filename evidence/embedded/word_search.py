"""BM25 over one kind of evidence, in a tantivy index that follows the database."""

import shutil
import sqlite3
from pathlib import Path

import tantivy

from ...schemas import Evidence, UnavailableError
from ...text import words
from ..index import SCORE_DIGITS
from . import rows

MAX_TIES = 2_000  # beyond this many equal scores at the cut, the order of key is not kept


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("number", indexed=True, fast=True)
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    return builder.build()


class WordSearch:
    """The folder notes the last change that it holds, after holding it. Whatever a kill leaves is redone."""

    def __init__(self, parent: Path, *, fact_checks: bool) -> None:
        self._fact_checks = fact_checks
        self._folder = parent / f"words-{words.VERSION}" / ("fact-checks" if fact_checks else "passages")
        self._mark = self._folder / "position"
        self._schema = _schema()
        self._searcher: tantivy.Searcher | None = None
        self._position: tuple[str, int] | None = None

    def open_at(self, position: tuple[str, int]) -> bool:
        """Get ready to search. False if the folder must catch up with the database first."""
        if position != self._position:
            if self._marked() != position or (index := self._open()) is None:
                return False
            self._searcher, self._position = index.searcher(), position
        return True

    def catch_up(self, connection: sqlite3.Connection) -> None:
        """The caller holds the database's write lock, which is therefore this folder's too."""
        identity, counter = rows.position(connection)
        marked_identity, done = self._marked()
        try:
            index = self._open() if marked_identity == identity and done <= counter else None
            if index is None:
                index, done = self._start_again(), 0
            elif done == counter:
                return
            self._apply(index, connection, done)
            draft = self._mark.with_suffix(".new")
            draft.write_text(f"{identity} {counter}")
            draft.replace(self._mark)
        except OSError as error:
            raise UnavailableError(f"Cannot write {self._folder}: {error}") from None

    def search(self, text: str, k: int) -> list[tuple[int, float]]:
        """Row numbers and scores of the best `k`, and of those that tie with the last of them."""
        assert self._searcher is not None
        if not self._searcher.num_docs:
            return []
        clauses = [
            (tantivy.Occur.Should, tantivy.Query.term_query(self._schema, "terms", term, "freq"))
            for term in words.query_terms(text)
        ]
        query = tantivy.Query.boolean_query(clauses)
        for limit in (k + 10, k + MAX_TIES):
            found = self._searcher.search(query, limit, count=False).hits
            hits = [(round(score, SCORE_DIGITS), address) for score, address in found]
            if len(hits) > k:
                hits = [hit for hit in hits if hit[0] >= hits[k - 1][0]]
            if len(hits) < limit:
                break
        numbers = self._searcher.fast_field_values("number", [address for _, address in hits])
        return [(int(number or 0), score) for number, (score, _) in zip(numbers, hits, strict=True)]

    def _marked(self) -> tuple[str, int]:
        try:
            identity, counter = self._mark.read_text().split()
            return identity, int(counter)
        except (OSError, ValueError):
            return "", 0

    def _open(self) -> tantivy.Index | None:
        try:
            index = tantivy.Index.open(str(self._folder))
            index.config_reader("manual")
        except (OSError, ValueError):  # missing, damaged, or in another tantivy's format
            return None
        return index

    def _start_again(self) -> tantivy.Index:
        self._mark.unlink(missing_ok=True)
        shutil.rmtree(self._folder, ignore_errors=True)
        self._folder.mkdir(parents=True, exist_ok=True)
        index = tantivy.Index(self._schema, str(self._folder))
        index.config_reader("manual")
        return index

    def _apply(self, index: tantivy.Index, connection: sqlite3.Connection, done: int) -> None:
        removed = rows.removed_since(connection, self._fact_checks, done) if done else []
        if not removed and not rows.evidence_since(connection, self._fact_checks, done).fetchone():
            return
        try:
            writer = index.writer(heap_size=50_000_000, num_threads=1)
            # Rows past the mark are here already if the last writer was killed before it moved the mark.
            past = tantivy.Query.range_query(
                self._schema, "number", tantivy.FieldType.Integer, done + 1, 2**62
            )
            writer.delete_documents_by_query(past)
            if removed:
                writer.delete_documents_by_query(
                    tantivy.Query.term_set_query(self._schema, "number", removed)
                )
            for number, evidence in rows.evidence_since(connection, self._fact_checks, done):
                document = tantivy.Document()
                document.add_integer("number", number)
                document.add_text("terms", words.indexed_terms(Evidence.model_validate_json(evidence)))
                writer.add_document(document)
            writer.commit()
            writer.wait_merging_threads()
        except ValueError as error:  # how tantivy reports a full disk, too
            raise UnavailableError(f"Cannot write {self._folder}: {error}") from None
