"""What an evidence index does, whichever back end holds it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ..schemas import Evidence, SetupError
from ..text import words
from .statistics.series import SeriesStore

Vectors = NDArray[np.float32]  # one row of unit length for each text
UNENCODED: Vectors = np.empty(0, np.float32)  # the vector of a passage that is indexed by words alone
Progress = Callable[[int, int], None]  # how many are done, and of how many
SCORE_DIGITS = 4  # of BM25 scores: the last bits of a sum depend on the order of its terms


@dataclass(frozen=True)
class Entry:
    """A passage as the index holds it."""

    key: str  # unique in the index, where `evidence.id` need not be
    collection: str  # the name of the import that brought it
    evidence: Evidence
    vector: Vectors

    @property
    def is_encoded(self) -> bool:
        """If not, `Retriever.encoded` gives it its vector."""
        return len(self.vector) > 0


@dataclass(frozen=True)
class Candidates:
    """What one query found in one kind of evidence, best first, with ties in order of key."""

    by_words: list[tuple[Entry, float]]  # BM25 scores
    by_meaning: list[tuple[Entry, float]]  # cosines


@dataclass(frozen=True)
class Collection:
    name: str
    passages: int
    fact_checks: int
    series: int = 0


class Listed(NamedTuple):
    """A fact-check without its words."""

    id: str
    collection: str
    lang: str | None


class Analysis(NamedTuple):
    """How an index turns text into the terms that BM25 sees."""

    of_evidence: Callable[[Evidence], str]
    of_query: Callable[[str], list[str]]


AS_ENGLISH = Analysis(words.indexed_terms, words.query_terms)


class TextEncoder(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def dimensions(self) -> int: ...

    def encode(self, texts: Sequence[str], /) -> Vectors: ...


def cosine(entry: Entry, vector: Vectors) -> float:
    """Exact, and rounded so that it depends neither on the back end nor on the rest of the batch."""
    return round(float(entry.vector.astype(np.float64) @ vector), 6)


def cosines(entries: Sequence[Entry], vector: Vectors) -> list[float]:
    """The `cosine` of each, in one product."""
    matrix = np.array([entry.vector for entry in entries], np.float64).reshape(len(entries), len(vector))
    return list((matrix @ vector).round(6).tolist())


def best(scored: Iterable[tuple[Entry, float]], k: int) -> list[tuple[Entry, float]]:
    return sorted(scored, key=lambda pair: (-pair[1], pair[0].key))[:k]


class Encoding(NamedTuple):
    encoder: str
    dimensions: int

    def __str__(self) -> str:
        return f"{self.encoder} ({self.dimensions} dimensions)"


class OtherEncoderError(SetupError):
    """`EvidenceIndex.reindex` mends it."""

    @classmethod
    def between(cls, stored: Encoding, wanted: Encoding) -> Self:
        return cls(
            f"The evidence was indexed with the encoder {stored}, and its vectors mean nothing to {wanted}.\n"
            f"Run `claimstream evidence reindex`, or set `encoder` to {stored.encoder} and start again."
        )


class EvidenceIndex(Protocol):
    """Every method raises `UnavailableError` in an outage: an outage never looks like an empty index."""

    @property
    def series(self) -> SeriesStore:
        """No search finds them, but they count in `collections`, `remove_collection` and `revision`."""
        ...

    def encoding(self) -> Encoding | None:
        """What made its vectors. None if it holds none."""
        ...

    def use_encoder(self, name: str, dimensions: int) -> None:
        """Record what makes the vectors. An `OtherEncoderError` if the index holds, or later gets, others."""
        ...

    def reindex(self, encoder: TextEncoder, on_progress: Progress | None = None) -> int:
        """Make the vectors again if another encoder made them, and return how many.

        The index goes on with the old ones until all are made. If this is stopped, the next call resumes.
        """
        ...

    def put(self, entries: Sequence[Entry]) -> None:
        """Add or replace by key. They can be found when this returns."""
        ...

    def with_ids(self, ids: Sequence[str]) -> list[Entry]:
        """Every entry whose `evidence.id` is one of these."""
        ...

    def remove(self, keys: Sequence[str]) -> int: ...

    def remove_collection(self, name: str) -> int: ...

    def removed(self, ids: Sequence[str]) -> set[str]:
        """Those under which a passage, fact-check or series was ever removed. A loss is not a removal."""
        ...

    def collections(self) -> list[Collection]: ...

    def search(
        self, queries: Sequence[str], vectors: Vectors | None, k: int, *, fact_checks: bool
    ) -> list[Candidates]:
        """For each query, the best `k` by BM25 and by cosine, among the fact-checks or among the passages.

        Without `vectors`, by BM25 alone.
        """
        ...

    def checked_claims(self) -> Iterator[Entry]:
        """Every fact-check, for the filters' in-process index."""
        ...

    def listed_fact_checks(self) -> dict[str, Listed]:
        """Every fact-check by its key, far more cheaply than `checked_claims` gives them."""
        ...

    def mark(self) -> int:
        """Rises with each entry that is added."""
        ...

    def added_between(self, after: int, last: int) -> Iterator[Entry]:
        """The entries that came between two marks, and are still there."""
        ...

    def revision(self) -> str:
        """Cheap to ask for, and different after any change, also one made by another process."""
        ...

    def repair(self, *, accept_loss: bool = False) -> list[str]:
        """Check what is derived from the entries, and name what had to be made again. Slow."""
        ...

    def close(self) -> None: ...
