"""What an evidence index does, whichever back end holds it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from ..schemas import Evidence, SetupError
from .statistics.series import SeriesStore

Vectors = NDArray[np.float32]  # one row of unit length for each text
SCORE_DIGITS = 4  # of BM25 scores: the last bits of a sum depend on the order of its terms


@dataclass(frozen=True)
class Entry:
    """A passage as the index holds it."""

    key: str  # unique in the index, where `evidence.id` need not be
    collection: str  # the name of the import that brought it
    evidence: Evidence
    vector: Vectors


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


class TextEncoder(Protocol):
    @property
    def name(self) -> str: ...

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


def other_encoder(stored: str, wanted: str) -> SetupError:
    return SetupError(
        f"The evidence was indexed with the encoder {stored}, and its vectors mean nothing to {wanted}. "
        "Remove it with `claimstream evidence remove` and add it again."
    )


class EvidenceIndex(Protocol):
    """Every method raises `UnavailableError` in an outage: an outage never looks like an empty index."""

    @property
    def series(self) -> SeriesStore:
        """No search finds them, but they count in `collections`, `remove_collection` and `revision`."""
        ...

    def use_encoder(self, name: str) -> None:
        """Record which encoder makes the vectors. A `SetupError` if the index holds another's."""
        ...

    def put(self, entries: Sequence[Entry]) -> None:
        """Add or replace by key. They can be found when this returns."""
        ...

    def with_ids(self, ids: Sequence[str]) -> list[Entry]:
        """Every entry whose `evidence.id` is one of these."""
        ...

    def remove(self, keys: Sequence[str]) -> int: ...

    def remove_collection(self, name: str) -> int: ...

    def collections(self) -> list[Collection]: ...

    def search(
        self, queries: Sequence[str], vectors: Vectors, k: int, *, fact_checks: bool
    ) -> list[Candidates]:
        """For each query, the best `k` by BM25 and by cosine, among the fact-checks or among the passages."""
        ...

    def checked_claims(self) -> Iterator[Entry]:
        """Every fact-check, for the filters' in-process index."""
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

    def close(self) -> None: ...
