"""Classifiers of text pairs, each shipped as a low-rank adapter of a model that the cascade has anyway."""

import hashlib
import threading
from collections import OrderedDict
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import BaseModel, Field, ValidationError

from ..schemas import SetupError
from ..schemas.base import describe, digest
from .pretrained import ENTAILMENT, HEADS, MULTILINGUAL_ENTAILMENT, MULTILINGUAL_HEADS, RERANKER, Pretrained
from .runtime import OnnxTextModel

MANIFEST_FILE, WEIGHTS_FILE = "adapter.json", "adapter.safetensors"
WEIGHTS = Path(__file__).parent / "weights"
_REMEMBERED = 4_096
BASES = {
    each.role: each for each in (ENTAILMENT, RERANKER, HEADS, MULTILINGUAL_ENTAILMENT, MULTILINGUAL_HEADS)
}


class AdapterManifest(BaseModel):
    version: Literal[1] = 1
    task: str = Field(pattern=r"^\w+$")
    base: Literal["entailment", "reranker", "heads", "multilingual-entailment", "multilingual-heads"] = (
        "entailment"
    )
    labels: tuple[str, ...]
    max_tokens: int = Field(ge=8, le=256)
    temperature: float = Field(1.0, gt=0)  # divides the logits, which makes the chances calibrated


def adapter_folder(task: str, name: str = "default") -> Path:
    """The bundled adapter, or else a folder that `lab train` made."""
    return WEIGHTS / task / name if name == "default" else Path(name).expanduser()


def read_adapter(folder: Path) -> AdapterManifest:
    path = folder / MANIFEST_FILE
    try:
        return AdapterManifest.model_validate_json(path.read_bytes())
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}. `claimstream lab train` makes such a folder.") from None
    except ValidationError as error:
        raise SetupError(f"{path} is damaged, or from a newer claimstream: {describe(error)}") from None


def adapted(folder: Path) -> Pretrained:
    """The base with this adapter. Its conversion is kept under the adapter's digest."""
    manifest, weights = read_adapter(folder), folder / WEIGHTS_FILE
    role = f"{manifest.task}-{hashlib.sha256(weights.read_bytes()).hexdigest()[:12]}"
    return replace(BASES[manifest.base], adapter=weights, adapted_role=role)


class PairClassifier:
    def __init__(self, folder: Path, threads: int | None = None, device: str = "cpu") -> None:
        self.manifest = read_adapter(folder)
        self._recent: OrderedDict[str, list[float]] = OrderedDict()
        self._lock = threading.Lock()
        converted = adapted(folder).prepare()
        self._model = OnnxTextModel(
            converted / "model.onnx", converted / "tokenizer.json", self.manifest.max_tokens, threads, device
        )

    def chances(self, pairs: Sequence[tuple[str, str]]) -> list[dict[str, float]]:
        """Copies of a post ask the same again, so the latest answers are remembered, without their texts."""
        keys = [digest(*pair) for pair in pairs]
        with self._lock:
            known = {key: self._recent[key] for key in keys if key in self._recent}
        if fresh := {key: pair for key, pair in zip(keys, pairs, strict=True) if key not in known}:
            logits = self._model.run(list(fresh.values())).astype(np.float64) / self.manifest.temperature
            odds = np.exp(logits - logits.max(axis=1, keepdims=True))
            known.update(zip(fresh, (odds / odds.sum(axis=1, keepdims=True)).tolist(), strict=True))
            with self._lock:
                self._recent.update(known)
                while len(self._recent) > _REMEMBERED:
                    self._recent.popitem(last=False)
        return [dict(zip(self.manifest.labels, known[key], strict=True)) for key in keys]
