"""The wordings in recent use, in memory, to find the few that a new one is near."""

import base64
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .spelling import words_in

Vector = NDArray[np.float32]

CAPACITY = 20_000  # 41 MB when full, and 72 MB with several languages
_SKETCH = 128


class Meanings(NamedTuple):
    english: Vector | None = None  # of an English wording
    multilingual: Vector | None = None  # of any, where several languages are in use


def packed(vector: Vector) -> str:
    return base64.b64encode(np.rint(vector * 127 / np.abs(vector).max()).astype(np.int8).tobytes()).decode()


def unpacked(text: str) -> Vector:
    return _unit(np.frombuffer(base64.b64decode(text), np.int8))


def sketch(text: str) -> Vector:
    """Hashed runs of three letters, which a typing error barely moves."""
    letters = np.frombuffer(f"  {' '.join(words_in(text))} ".encode(), np.uint8).astype(np.uint32)
    hashes = ((letters[:-2] << 16 | letters[1:-1] << 8 | letters[2:]) * np.uint32(2654435761)) >> 20
    return _unit(np.bincount((hashes >> 1) % _SKETCH, np.where(hashes & 1, 1.0, -1.0), _SKETCH))


def _unit(values: NDArray[np.number]) -> Vector:
    vector = values.astype(np.float32)
    unit: Vector = vector / (np.linalg.norm(vector) or 1)
    return unit


class Neighbours:
    """Holds no text. When it is full, the oldest makes room; one that was repeated lasts far longer."""

    def __init__(self, dimensions: int, capacity: int = CAPACITY, multilingual_dimensions: int = 0) -> None:
        self._capacity = capacity
        self._ids: list[str] = []
        self._places: dict[str, int] = {}
        self._meanings = np.zeros((capacity, dimensions), np.float32)
        self._multilingual = np.zeros((capacity, multilingual_dimensions), np.float32)
        self._sketches = np.zeros((capacity, _SKETCH), np.float32)
        self._is_english = np.zeros(capacity, bool)
        self._kept_until = np.zeros(capacity, np.int64)
        self._added_as = np.zeros(capacity, np.int64)
        self.added = 0  # a search can be kept to those that came after some count

    def __len__(self) -> int:
        return len(self._places)

    def __contains__(self, id_: str) -> bool:
        return id_ in self._places

    def add(self, id_: str, text: str, meanings: Meanings) -> None:
        """With neither of its `meanings`, it is found only by its spelling."""
        if id_ in self._places:
            return
        if (place := len(self._ids)) < self._capacity:
            self._ids.append(id_)
        else:
            place = int(self._kept_until.argmin())
            if self._places.get(self._ids[place]) == place:
                del self._places[self._ids[place]]
            self._ids[place] = id_
        self.added += 1
        self._places[id_], self._kept_until[place] = place, self.added
        self._added_as[place] = self.added
        self._sketches[place] = sketch(text)
        for rows, meaning in zip((self._meanings, self._multilingual), meanings, strict=True):
            rows[place] = 0 if meaning is None else meaning
        self._is_english[place] = meanings.english is not None

    def mark_used(self, id_: str) -> None:
        self._kept_until[self._places[id_]] = self.added + 10 * self._capacity

    def drop(self, id_: str) -> None:
        if (place := self._places.pop(id_, None)) is not None:
            self._meanings[place], self._sketches[place], self._kept_until[place] = 0, 0, 0
            self._multilingual[place] = 0

    def spelt_like(self, text: str, least: float, most: int, after: int = 0) -> dict[str, float]:
        return self._nearest(self._sketches, sketch(text), least, most, after)

    def meant_like(self, meaning: Vector, least: float, most: int, after: int = 0) -> dict[str, float]:
        return self._nearest(self._meanings, meaning, least, most, after)

    def meant_in_any_language(
        self, meaning: Vector, least: float, most: int, after: int = 0, *, but_english: bool
    ) -> dict[str, float]:
        return self._nearest(self._multilingual, meaning, least, most, after, but_english=but_english)

    def _nearest(
        self, rows: Vector, query: Vector, least: float, most: int, after: int, *, but_english: bool = False
    ) -> dict[str, float]:
        places = np.flatnonzero(self._added_as > after)
        cosines = (rows[places] if after else rows[: len(places)]) @ query
        near = np.flatnonzero(cosines >= least)
        if but_english:
            near = near[~self._is_english[places[near]]]
        best = near[np.argsort(-cosines[near], kind="stable")[:most]]
        return {self._ids[places[number]]: float(cosines[number]) for number in best}
