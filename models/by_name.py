"""Opens a model that the user names, on Hugging Face or as a folder, through sentence-transformers."""

import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..schemas import SetupError
from .pretrained import Pretrained

DEFAULT = "default"


def full_name(chosen: str, default: Pretrained) -> str:
    """What stored vectors know the model by, whichever folder the command is run from."""
    if chosen == DEFAULT:
        return default.source.name
    folder = Path(chosen).expanduser()
    return str(folder.resolve()) if folder.is_dir() else chosen


class NamedEncoder:
    def __init__(self, name: str, threads: int | None, device: str) -> None:
        self._model = _opened("SentenceTransformer", "encoder", name, threads, device)
        self._lock = threading.Lock()  # its tokenizer cannot be shared between threads

    def run(self, texts: Sequence[str]) -> NDArray[np.float32]:
        with self._lock:
            return np.asarray(self._model.encode(list(texts), show_progress_bar=False), np.float32)


class NamedCrossEncoder:
    def __init__(self, setting: str, name: str, threads: int | None, device: str) -> None:
        self._model = _opened("CrossEncoder", setting, name, threads, device)
        self._lock = threading.Lock()
        config = self._model.model.config
        # Any other model would be given a head of random weights, and answer with noise.
        if not any(kind.endswith("ForSequenceClassification") for kind in config.architectures or ()):
            raise SetupError(f"The setting {setting} names {name}, which was not trained to score pairs.")
        self.labels = {int(column): str(label) for column, label in config.id2label.items()}

    def run(self, pairs: Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """One row of logits for each pair."""
        from torch.nn import Identity

        if not pairs:
            return np.zeros((0, len(self.labels)), np.float32)
        with self._lock:
            logits = self._model.predict(list(pairs), activation_fn=Identity(), show_progress_bar=False)
        return np.asarray(logits, np.float32).reshape(len(pairs), -1)


def _opened(kind: str, setting: str, name: str, threads: int | None, device: str) -> Any:
    try:
        import sentence_transformers
        import torch
    except ImportError as error:
        raise SetupError(
            f"The setting {setting} names {name}, which runs on sentence-transformers. "
            "Install it with `pip install 'claimstream[models]'`."
        ) from error
    if threads:
        torch.set_num_threads(threads)
    try:
        return getattr(sentence_transformers, kind)(name, device=device)
    except Exception as error:  # several libraries raise here, with no common base
        cause = str(error).strip().partition("\n")[0]
        raise SetupError(
            f"The setting {setting} names {name}, which could not be loaded from a folder or from "
            f"huggingface.co: {cause}"
        ) from error
