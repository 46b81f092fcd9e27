"""Sentence vectors, for retrieval by meaning."""

import threading
from collections import OrderedDict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from .by_name import DEFAULT, NamedEncoder, full_name
from .pretrained import ENCODER
from .runtime import OnnxTextModel

DIMENSIONS = 384  # of the default model
_REMEMBERED = 4_096  # texts: 6 MB of vectors


class Encoder:
    """The filters, retrieval and narratives each ask for a sentence in turn, and share one pass."""

    name = ENCODER.source.name

    def __init__(self, threads: int | None = None, device: str = "cpu", model: str = DEFAULT) -> None:
        self.name = full_name(model, ENCODER)
        self._is_default = self.name == ENCODER.source.name
        self._model: OnnxTextModel | NamedEncoder
        if self._is_default:
            at = ENCODER.prepare()
            self._model = OnnxTextModel(at / "model.onnx", at / "tokenizer.json", 192, threads, device)
        else:
            self._model = NamedEncoder(self.name, threads, device)
        self.dimensions: int = DIMENSIONS if self._is_default else self._model.run(["a"]).shape[1]
        self._recent: OrderedDict[str, NDArray[np.float32]] = OrderedDict()
        self._lock = threading.Lock()

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One vector of unit length for each text."""
        if self._is_default:  # which ignores case
            texts = [text.lower() if text.isascii() else text for text in texts]
        with self._lock:
            known = {text: self._recent[text] for text in texts if text in self._recent}
        fresh = [text for text in dict.fromkeys(texts) if text not in known]
        vectors = self._model.run(fresh).reshape(len(fresh), self.dimensions)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        made = {text: vector.copy() for text, vector in zip(fresh, vectors, strict=True)}
        with self._lock:
            self._recent.update(made)
            while len(self._recent) > _REMEMBERED:
                self._recent.popitem(last=False)
        known |= made
        return np.array([known[text] for text in texts], np.float32).reshape(len(texts), self.dimensions)
