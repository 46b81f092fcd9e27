"""Whether one text entails or contradicts another."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from .pretrained import ENTAILMENT
from .runtime import OnnxTextModel

MAX_TOKENS = 256  # the graph holds the relative positions of this many


class Inference(NamedTuple):
    entailment: float
    neutral: float
    contradiction: float


class EntailmentModel:
    def __init__(self, threads: int | None = None, device: str = "cpu") -> None:
        folder = ENTAILMENT.prepare()
        self._model = OnnxTextModel(
            folder / "model.onnx", folder / "tokenizer.json", MAX_TOKENS, threads, device
        )
        labels = json.loads((folder / "config.json").read_text(encoding="utf-8"))["id2label"]
        columns = {label.lower(): int(column) for column, label in labels.items()}
        self._columns = [columns[label] for label in Inference._fields]

    def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """The probabilities for each pair of premise and hypothesis."""
        if not pairs:
            return []
        logits = self._model.run(pairs)[:, self._columns].astype(np.float64)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return [Inference(*row) for row in (odds / odds.sum(axis=1, keepdims=True)).tolist()]
