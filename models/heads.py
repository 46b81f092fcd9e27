"""One pass over a sentence for all that the filters ask: two scores, and a vector to look for resemblance."""

from collections.abc import Sequence
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from .adapters import adapted, adapter_folder, read_adapter
from .encoder import DIMENSIONS, RecentRows
from .runtime import OnnxTextModel

SCORES = ("checkworthy", "subjectivity")
OUTPUTS = len(SCORES) + DIMENSIONS


class Heads:
    """The vector is taught to lie where the base's own does, so it can stand in for that encoder."""

    dimensions = DIMENSIONS

    def __init__(self, folder: Path, threads: int | None = None, device: str = "cpu") -> None:
        model = adapted(folder)
        at, max_tokens = model.prepare(), read_adapter(folder).max_tokens
        self.name = model.source.name
        self._outputs = RecentRows(
            OnnxTextModel(at / "model.onnx", at / "tokenizer.json", max_tokens, threads, device).run, OUTPUTS
        )

    def logits(self, task: str, texts: Sequence[str]) -> NDArray[np.float32]:
        return self._outputs.of(texts)[:, [SCORES.index(task)]]

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        vectors = self._outputs.of(texts)[:, len(SCORES) :]
        return np.asarray(vectors / np.linalg.norm(vectors, axis=1, keepdims=True))


_loaded: WeakValueDictionary[tuple[str, int | None, str], Heads] = WeakValueDictionary()


def bundled_heads(name: str, threads: int | None = None, device: str = "cpu") -> Heads:
    """All who ask get the same one, and so share each pass."""
    key = name, threads, device
    return _loaded.get(key) or _loaded.setdefault(key, Heads(adapter_folder(name), threads, device))
