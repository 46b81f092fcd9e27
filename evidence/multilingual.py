"""A second index of the fact-checks, with multilingual vectors and the words of each one's own language.

It is a copy that follows the evidence index by comparing keys, which are made from content. So it is right
after anything that was done without it (an import, a removal, a restore), and it is in no backup.
"""

import logging
import random
import threading
import time
from collections.abc import Iterator, Mapping, Sequence

from ..store.backends.inventory import LostError
from ..text import words
from ..text.languages import ENGLISH, available
from .index import Analysis, Encoding, Entry, EvidenceIndex, Listed, Progress, TextEncoder, Vectors
from .ingest import BATCH
from .languages import with_language
from .passages import encoded_text
from .retrieval import Hit, fuse

# A query comes analysed, since only its caller knows its language.
OWN_LANGUAGE = Analysis(lambda evidence: words.indexed_terms(evidence, evidence.lang or ENGLISH), str.split)
_AT_ONCE = 2 * BATCH
_LOG_EVERY_SECONDS = 30

log = logging.getLogger(__name__)


class MultilingualIndex:
    """Any number of these, in any processes, may share one copy."""

    def __init__(self, source: EvidenceIndex, copy: EvidenceIndex, encoder: TextEncoder) -> None:
        self._source, self._copy, self.encoder = source, copy, encoder
        self._lock = threading.Lock()
        self._revisions: tuple[str, str] | None = None  # of the two, when they were last compared
        self._languages: frozenset[str] = frozenset()
        self._unreadable: set[str] = set()  # the keys of those in a language that has no file

    def catch_up(self, on_progress: Progress | None = None) -> int:
        """Returns how many fact-checks were encoded. If it is stopped, the next call resumes."""
        with self._lock:
            if self._revisions is None:
                self._open()
            if (revisions := (self._source.revision(), self._copy.revision())) == self._revisions:
                return 0
            # The copy first: what another process copies between the two readings must not look stale.
            held, wanted = self._copy.listed_fact_checks(), self._source.listed_fact_checks()
            if gone := [key for key in held if key not in wanted]:
                self._copy.remove(gone)
            due = {
                key: each
                for key, each in wanted.items()
                if not (key in self._unreadable or (key in held and held[key].collection == each.collection))
            }
            encoded = self._add(due, on_progress or _Logged()) if due else 0
            if gone or due:
                held = self._copy.listed_fact_checks()
            self._languages = frozenset(each.lang for each in held.values() if each.lang)
            self._revisions = revisions  # so after any change, its own too, the next call compares again
            return encoded

    def languages(self) -> frozenset[str]:
        """Those that some fact-check is in."""
        self.catch_up()
        return self._languages

    def revision(self) -> str:
        self.catch_up()
        return self._copy.revision()

    def checked_claims(self) -> Iterator[Entry]:
        return self._copy.checked_claims()

    def search(self, queries: Sequence[tuple[str, str]], vectors: Vectors, k: int) -> list[list[Hit]]:
        """The best `k` by words and by meaning for each text, which comes with its language."""
        self.catch_up()
        analysed = [" ".join(words.query_terms(text, lang)) for text, lang in queries]
        found = self._copy.search(analysed, vectors, k, fact_checks=True)
        return [fuse(candidates, vector) for candidates, vector in zip(found, vectors, strict=True)]

    def _open(self) -> None:
        """A copy that was emptied, or was made in another way, is made again."""
        try:
            self._copy.revision()
        except LostError:
            self._copy.repair(accept_loss=True)
        wanted = Encoding(f"{self.encoder.name}, words {words.VERSION}", self.encoder.dimensions)
        if self._copy.encoding() not in (None, wanted):
            self._copy.remove(list(self._copy.listed_fact_checks()))
        self._copy.use_encoder(*wanted)

    def _add(self, due: Mapping[str, Listed], tell: Progress) -> int:
        """In an order of its own, so that processes that start together share the work."""
        in_order = list(due)
        batches = [in_order[start : start + _AT_ONCE] for start in range(0, len(due), _AT_ONCE)]
        random.shuffle(batches)
        done = encoded = 0
        tell(0, len(due))
        for keys in batches:
            ids = [due[key].id for key in keys]
            copied = {(entry.key, entry.collection) for entry in self._copy.with_ids(ids)}
            lacking = {key for key in keys if (key, due[key].collection) not in copied}
            if lacking:
                encoded += self._encode([each for each in self._source.with_ids(ids) if each.key in lacking])
            tell(done := done + len(keys), len(due))
        return encoded

    def _encode(self, entries: Sequence[Entry]) -> int:
        checks = [(entry, with_language(entry.evidence)) for entry in entries]
        self._unreadable.update(entry.key for entry, check in checks if check.lang not in available())
        if checks := [(entry, check) for entry, check in checks if check.lang in available()]:
            vectors = self.encoder.encode([encoded_text(check) for _, check in checks])
            self._copy.put(
                [
                    Entry(entry.key, entry.collection, check, vector)
                    for (entry, check), vector in zip(checks, vectors, strict=True)
                ]
            )
        return len(checks)


class _Logged:
    """Progress where nobody shows any. A few new fact-checks are not worth a line."""

    def __init__(self) -> None:
        self._next_line = 0.0

    def __call__(self, done: int, total: int) -> None:
        if total > _AT_ONCE and (done == total or time.monotonic() >= self._next_line):
            log.info("Indexing the fact-checks for other languages: %d of %d", done, total)
            self._next_line = time.monotonic() + _LOG_EVERY_SECONDS
