"""BM25 over one kind of evidence, in a tantivy index that follows the database."""

import json
import logging
import os
import shutil
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import tantivy

from ...schemas import Evidence, UnavailableError
from ...text import words
from ..index import SCORE_DIGITS, Analysis
from . import rows
from .cluster_file import checksum

MAX_TIES = 2_000  # beyond this many equal scores at the cut, the order of key is not kept


log = logging.getLogger(__name__)


class DamagedWordsError(UnavailableError):
    """The folder has been given up, and the next use makes it again."""


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_integer_field("number", indexed=True, fast=True)
    builder.add_text_field("terms", tokenizer_name="whitespace", index_option="freq")
    return builder.build()


class WordSearch:
    """The folder notes the last change that it holds, after holding it. Whatever a kill leaves is redone."""

    def __init__(self, parent: Path, analysis: Analysis, *, fact_checks: bool) -> None:
        self._analysis, self._fact_checks = analysis, fact_checks
        self._folder = parent / f"words-{words.VERSION}" / ("fact-checks" if fact_checks else "passages")
        self._mark = self._folder / "position"
        self._schema = _schema()
        self._searcher: tantivy.Searcher | None = None
        self._position: tuple[str, int] | None = None
        self._sound: set[tuple[str, int]] = (
            set()
        )  # the files that have been checked, and when each was written

    def open_at(self, position: tuple[str, int]) -> bool:
        """Get ready to search. False if the folder must catch up with the database first."""
        if position != self._position:
            if self._marked() != position or (index := self._open()) is None:
                return False
            self._searcher, self._position = index.searcher(), position
        return True

    def is_damaged(self) -> bool:
        self._sound.clear()
        return self._mark.exists() and self._open() is None

    def catch_up(self, connection: sqlite3.Connection) -> None:
        """The caller holds the database's write lock, which is therefore this folder's too."""
        identity, counter = rows.position(connection)
        marked_identity, done = self._marked()
        try:
            index = self._open() if marked_identity == identity and done <= counter else None
            if index is None:
                if marked_identity == identity and done <= counter:
                    log.warning("The word index %s is damaged, and is being made again.", self._folder)
                index, done = self._start_again(), 0
            elif done == counter:
                return
            with self._noticing_damage():
                self._apply(index, connection, done)
            draft = self._mark.with_suffix(".new")
            draft.write_text(f"{identity} {counter}")
            draft.replace(self._mark)
        except OSError as error:
            raise UnavailableError(f"Cannot write {self._folder}: {error}") from None

    def search(self, text: str, k: int) -> list[tuple[int, float]]:
        """Row numbers and scores of the best `k`, and of those that tie with the last of them."""
        with self._noticing_damage(ValueError):
            return self._search(text, k)

    @contextmanager
    def _noticing_damage(self, *signs: type[Exception]) -> Iterator[None]:
        try:
            yield
        except BaseException as error:
            # A panic in tantivy is no `Exception`, and would end its thread without a word.
            if type(error).__name__ != "PanicException" and not isinstance(error, signs):
                raise
            self._searcher = self._position = None
            self._mark.unlink(missing_ok=True)
            log.warning("The word index %s is damaged, and will be made again: %s", self._folder, error)
            raise DamagedWordsError(f"The word index {self._folder} is damaged: {error}") from None

    def _search(self, text: str, k: int) -> list[tuple[int, float]]:
        assert self._searcher is not None
        if not self._searcher.num_docs:
            return []
        clauses = [
            (tantivy.Occur.Should, tantivy.Query.term_query(self._schema, "terms", term, "freq"))
            for term in self._analysis.of_query(text)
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
            self._check_files()
            index = tantivy.Index.open(str(self._folder))
            index.config_reader("manual")
        except (
            OSError,
            ValueError,
            LookupError,
            TypeError,
        ):  # missing, damaged, or in another tantivy's format
            return None
        return index

    def _check_files(self) -> None:
        """tantivy writes a checksum at the end of each file, but its Python binding cannot check it."""
        segments = json.loads((self._folder / "meta.json").read_bytes())["segments"]
        live = {segment["segment_id"].replace("-", "") for segment in segments}
        paths = (path for path in self._folder.iterdir() if path.name.partition(".")[0] in live)
        files = {(path.name, path.stat().st_mtime_ns) for path in paths}
        for name, _ in files - self._sound:
            _check_footer(self._folder / name)
        self._sound = files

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
                document.add_text("terms", self._analysis.of_evidence(Evidence.model_validate_json(evidence)))
                writer.add_document(document)
            writer.commit()
            writer.wait_merging_threads()
        except ValueError as error:  # how tantivy reports a full disk, too
            raise UnavailableError(f"Cannot write {self._folder}: {error}") from None


def _check_footer(path: Path) -> None:
    with path.open("rb") as file:
        end = file.seek(-8, os.SEEK_END)
        length, _ = struct.unpack("<II", file.read())
        size = file.seek(end - length)
        expected = json.loads(file.read(length))["crc"]
        if checksum(file, size) != expected:
            raise ValueError(f"{path} fails its checksum")
