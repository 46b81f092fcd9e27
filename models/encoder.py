"""Sentence vectors, for retrieval by meaning."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from .by_name import DEFAULT, NamedEncoder, full_name
from .pretrained import ENCODER, MULTILINGUAL_ENCODER
from .runtime import OnnxTextModel

DIMENSIONS = 384  # of both tuned models
_TUNED = {each.source.name: each for each in (ENCODER, MULTILINGUAL_ENCODER)}
_REMEMBERED = 4_096  # texts: 6 MB of vectors


class RecentRows:
    """A model's output for each text, with the latest remembered."""

    def __init__(self, run: Callable[[Sequence[str]], NDArray[np.float32]], width: int) -> None:
        self._run, self._width = run, width
        self._recent: OrderedDict[str, NDArray[np.float32]] = OrderedDict()
        self._lock = threading.Lock()

    def of(self, texts: Sequence[str]) -> NDArray[np.float32]:
        with self._lock:
            known = {text: self._recent[text] for text in texts if text in self._recent}
        fresh = [text for text in dict.fromkeys(texts) if text not in known]
        rows = self._run(fresh).reshape(len(fresh), self._width)
        made = {text: row.copy() for text, row in zip(fresh, rows, strict=True)}
        with self._lock:
            self._recent.update(made)
            while len(self._recent) > _REMEMBERED:
                self._recent.popitem(last=False)
        known |= made
        return np.array([known[text] for text in texts], np.float32).reshape(len(texts), self._width)


class Encoder:
    """Retrieval and narratives each ask for a sentence in turn, and share one pass."""

    name = ENCODER.source.name

    def __init__(self, threads: int | None = None, device: str = "cpu", model: str = DEFAULT) -> None:
        self.name = full_name(model, ENCODER)
        tuned = _TUNED.get(self.name)
        self._ignores_case = tuned is ENCODER
        self._model: OnnxTextModel | NamedEncoder
        if tuned:
            at = tuned.prepare()
            self._model = OnnxTextModel(at / "model.onnx", at / "tokenizer.json", 192, threads, device)
        else:
            self._model = NamedEncoder(self.name, threads, device)
        self.dimensions: int = DIMENSIONS if tuned else self._model.run(["a"]).shape[1]
        self._vectors = RecentRows(self._model.run, self.dimensions)

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One vector of unit length for each text."""
        if self._ignores_case:
            texts = [text.lower() if text.isascii() else text for text in texts]
        vectors = self._vectors.of(texts)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors
