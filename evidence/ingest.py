"""Adding evidence: in batches, with flat memory, and safe to repeat or to interrupt.

A passage's key is made from its document's content, so the same document is known again under any file name.
A document supersedes those with its id that share its collection, url or text and are not in this import.
They are removed last: an interrupted import loses nothing, and repeating it finishes the job.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from typing import NamedTuple, Self

from ..schemas import Evidence
from ..schemas.base import digest
from .index import UNENCODED, Entry, EvidenceIndex, TextEncoder
from .passages import encoded_text, split_document

BATCH = 256
BATCH_CHARS = 200_000
_WORDS_ONLY_SHARE = 16  # so many documents that are not encoded count as one, since commits are then the cost

WordsOnly = Callable[[Evidence], bool]


class Counts(NamedTuple):
    """Of documents, not of their passages."""

    added: int
    replaced: int
    unchanged: int


class _Key(NamedTuple):
    document: str
    position: int
    passages: int
    text: str

    def __str__(self) -> str:
        return f"{self.document}-{self.position:06}-{self.passages}-{self.text}"

    @classmethod
    def parse(cls, key: str) -> Self:
        document, position, passages, text = key.split("-")
        return cls(document, int(position), int(passages), text)


def add_evidence(
    index: EvidenceIndex,
    encoder: TextEncoder,
    documents: Iterable[Evidence],
    collection: str,
    on_progress: Callable[[int], None] | None = None,
    *,
    words_only: bool | WordsOnly = False,
) -> Counts:
    """After each batch, `on_progress` is given the number of documents that were in it.

    `words_only` says, of all passages or of each, that it is not to be encoded. A fact-check always is,
    because the filters know it by its vector.
    """

    def stays_words(document: Evidence) -> bool:
        return not document.is_fact_check and (words_only(document) if callable(words_only) else words_only)

    index.use_encoder(encoder.name, encoder.dimensions)
    with closing(sqlite3.connect("")) as notes:  # a temporary file, which spills to disk as it grows
        run = _Import(index, encoder, collection, notes, stays_words)
        for batch in _batches(documents, stays_words):
            run.add(batch)
            if on_progress:
                on_progress(len(batch))
        return run.finish()


class _Import:
    def __init__(
        self,
        index: EvidenceIndex,
        encoder: TextEncoder,
        collection: str,
        notes: sqlite3.Connection,
        words_only: WordsOnly,
    ) -> None:
        self._words_only = words_only
        self._index, self._encoder, self._collection, self._notes = index, encoder, collection, notes
        self._written = self._unchanged = self._newly_encoded = 0
        notes.execute("CREATE TABLE seen (document TEXT PRIMARY KEY) WITHOUT ROWID")
        notes.execute("CREATE TABLE superseded (key TEXT PRIMARY KEY, document TEXT, successor TEXT)")

    def add(self, documents: Sequence[Evidence]) -> None:
        stored = self._index.with_ids([document.id for document in documents])
        by_id: dict[str, list[tuple[_Key, Entry]]] = defaultdict(list)
        for entry in stored:
            by_id[entry.evidence.id].append((_Key.parse(entry.key), entry))
        fresh: list[tuple[str, Evidence]] = []
        for document in documents:
            passages = self._consider(document, by_id[document.id])
            self._written += bool(passages)
            self._unchanged += not passages
            fresh += passages
        self._write(fresh, stored)

    def finish(self) -> Counts:
        self._notes.execute("DELETE FROM superseded WHERE document IN (SELECT document FROM seen)")
        keys = self._notes.execute("SELECT key FROM superseded")
        while page := keys.fetchmany(5_000):
            self._index.remove([key for (key,) in page])
        (replaced,) = self._notes.execute("SELECT count(DISTINCT successor) FROM superseded").fetchone()
        replaced += self._newly_encoded
        return Counts(self._written - replaced, replaced, self._unchanged)

    def _consider(
        self, document: Evidence, namesakes: list[tuple[_Key, Entry]]
    ) -> list[tuple[str, Evidence]]:
        """The keyed passages to write for this document: none if the index has it."""
        content, text = _content(document), digest(document.text)[:12]
        if not self._notes.execute("INSERT OR IGNORE INTO seen VALUES (?)", (content,)).rowcount:
            return []
        own = [(key, entry) for key, entry in namesakes if key.document == content]
        is_whole = bool(own) and len(own) == own[0][0].passages
        self._notes.executemany(
            "INSERT INTO superseded VALUES (?, ?, ?) ON CONFLICT DO UPDATE "
            "SET successor = coalesce(successor, excluded.successor)",
            [
                (entry.key, key.document, None if is_whole else content)
                for key, entry in namesakes
                if key.document != content and self._supersedes(document, entry, same_text=key.text == text)
            ],
        )
        if is_whole and (self._words_only(document) or all(entry.is_encoded for _, entry in own)):
            return []
        self._newly_encoded += is_whole
        passages = split_document(document)
        return [(str(_Key(content, n, len(passages), text)), passage) for n, passage in enumerate(passages)]

    def _supersedes(self, document: Evidence, entry: Entry, *, same_text: bool) -> bool:
        old = entry.evidence
        if entry.collection == self._collection or (document.url and _page(document) == _page(old)):
            return True
        # Two publishers' checks of one claim are two pieces of evidence, even if both are number 1.
        return same_text and not (
            document.publisher and old.publisher and document.publisher != old.publisher
        )

    def _write(self, passages: Sequence[tuple[str, Evidence]], stored: Sequence[Entry]) -> None:
        plain = [pair for pair in passages if self._words_only(pair[1])]
        if plain:
            self._index.put([Entry(key, self._collection, passage, UNENCODED) for key, passage in plain])
        if len(plain) == len(passages):
            return
        known = {encoded_text(entry.evidence): entry.vector for entry in stored if entry.is_encoded}
        others = [(key, each, encoded_text(each)) for key, each in passages if not self._words_only(each)]
        for start in range(0, len(others), 2 * BATCH):
            part = others[start : start + 2 * BATCH]
            missing = list(dict.fromkeys(text for _, _, text in part if text not in known))
            vectors = known | dict(
                zip(missing, self._encoder.encode(missing) if missing else (), strict=True)
            )
            self._index.put(
                [Entry(key, self._collection, passage, vectors[text]) for key, passage, text in part]
            )


def _content(document: Evidence) -> str:
    """An English document is the same one whether or not it says that it is in English."""
    left_out = {"lang"} if document.lang == "en" else None
    return digest(document.model_dump_json(exclude_defaults=True, exclude=left_out))


def _page(evidence: Evidence) -> str:
    """A wiki's address names the revision too."""
    return (evidence.url or "").partition("?oldid=")[0]


def _batches(documents: Iterable[Evidence], words_only: WordsOnly) -> Iterator[list[Evidence]]:
    batch: list[Evidence] = []
    count = chars = 0.0
    for document in documents:
        batch.append(document)
        weight = 1 / _WORDS_ONLY_SHARE if words_only(document) else 1
        count, chars = count + weight, chars + weight * len(document.text)
        if count >= BATCH or chars >= BATCH_CHARS:
            yield batch
            batch, count, chars = [], 0, 0
    if batch:
        yield batch
