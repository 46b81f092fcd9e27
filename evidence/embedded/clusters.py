"""Compressed vectors in clusters: a faiss inverted file, with four bits for each pair of dimensions."""

import math
import sqlite3
from collections.abc import Callable
from types import ModuleType
from typing import Any, Self

import numpy as np

from ...store.backends.sqlite import select_in
from ..index import Vectors
from . import rows

FEWEST_ROWS = 64  # to learn from
_SAMPLES_A_CLUSTER = 32
# What finds 99% of the nearest 40 among so many real vectors. A larger index scans a smaller share: at a
# million that halves the time, and changes fewer than one in a hundred of the retriever's first five hits.
_MEASURED_ROWS = 33_000
_SCANNED_SHARE, _SCANNED_POWER = 0.7, -0.5
_SHORTLIST_POWER = 0.1


def _faiss() -> ModuleType:
    import faiss  # a third of a second, which an index of ordinary size never needs

    faiss.omp_set_num_threads(1)  # for the calling thread; the other cores are the models'
    module: ModuleType = faiss
    return module


class Clusters:
    """A removed row is masked, not taken out: faiss garbles a vector that it adds in a freed place."""

    def __init__(self, index: Any, learnt_at: int, seen: int) -> None:
        self._index = index
        self.learnt_at = learnt_at  # the database's counter when the centres were chosen
        self.seen = seen  # and when rows were last added
        self._masked_at = learnt_at
        self._removed = np.zeros(0, np.uint8)  # a bit for each row number

    @classmethod
    def learn(cls, connection: sqlite3.Connection, fact_checks: bool) -> Self:
        """Centres that suit the rows, with nothing in them yet."""
        added = rows.added_since(connection, fact_checks, 0, "1")
        numbers = np.fromiter((number for number, _ in added), np.int64)
        count = round(2 * math.sqrt(len(numbers)))
        chosen = np.sort(np.random.default_rng(0).permutation(numbers)[: count * _SAMPLES_A_CLUSTER])
        blobs = bytearray()
        for _, blob in select_in(connection, rows.VECTORS, chosen.tolist()):
            blobs += blob
        sample = np.frombuffer(blobs, "<f4").reshape(len(chosen), -1)
        faiss, dimensions = _faiss(), sample.shape[1]
        parts = dimensions if dimensions % 2 else dimensions // 2
        index = faiss.index_factory(dimensions, f"IVF{count},PQ{parts}x4fs", faiss.METRIC_INNER_PRODUCT)
        index.cp.min_points_per_centroid = index.pq.cp.min_points_per_centroid = 1  # or it prints advice
        index.train(sample)
        return cls(index, rows.position(connection)[1], 0)

    @classmethod
    def read(cls, read: Callable[[int], bytes], learnt_at: int, seen: int) -> Self | None:
        faiss = _faiss()
        try:
            return cls(faiss.read_index(faiss.PyCallbackIOReader(read)), learnt_at, seen)
        except RuntimeError:  # in another faiss's format
            return None

    def write(self, write: Callable[[bytes], int]) -> None:
        faiss = _faiss()
        faiss.write_index(self._index, faiss.PyCallbackIOWriter(write))

    def catch_up(self, connection: sqlite3.Connection, fact_checks: bool) -> None:
        _faiss()
        counter = rows.position(connection)[1]
        if removed := rows.removed_since(connection, fact_checks, self._masked_at):
            bits = np.pad(np.unpackbits(self._removed, bitorder="little"), (0, counter))[: counter + 1]
            bits[removed] = 1
            self._removed, self._masked_at = np.packbits(bits, bitorder="little"), counter
        added = rows.added_since(connection, fact_checks, self.seen, "vector")
        while page := added.fetchmany(4_096):
            numbers, vectors = zip(*page, strict=True)
            self._index.add_with_ids(rows.stacked(vectors), np.array(numbers, np.int64))
            self.seen = numbers[-1]  # so that a fault part-way adds nothing twice
        self.seen = max(self.seen, counter)

    def shortlists(self, vectors: Vectors, k: int) -> list[list[int]]:
        """For each vector, row numbers among which the nearest `k` very likely are."""
        faiss = _faiss()
        growth = self._index.ntotal / _MEASURED_ROWS
        scanned = math.ceil(self._index.nlist * min(_SCANNED_SHARE * growth**_SCANNED_POWER, 1))
        length = round((3 * k + 20) * max(growth, 1) ** _SHORTLIST_POWER)
        kept = faiss.IDSelectorNot(faiss.IDSelectorBitmap(self._removed)) if len(self._removed) else None
        options = faiss.SearchParametersIVF(nprobe=scanned, sel=kept)
        _, numbers = self._index.search(vectors, length, params=options)
        return [found[found >= 0].tolist() for found in numbers]
