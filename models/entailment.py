"""Whether one text entails or contradicts another."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ..schemas import SetupError
from .by_name import DEFAULT, NamedCrossEncoder, full_name
from .pretrained import ENTAILMENT
from .runtime import OnnxTextModel

MAX_TOKENS = 256  # the graph holds the relative positions of this many


class Inference(NamedTuple):
    entailment: float
    neutral: float
    contradiction: float


class EntailmentModel:
    def __init__(self, threads: int | None = None, device: str = "cpu", model: str = DEFAULT) -> None:
        self.name = full_name(model, ENTAILMENT)
        self._model: OnnxTextModel | NamedCrossEncoder
        if self.name == ENTAILMENT.source.name:
            at = ENTAILMENT.prepare()
            self._model = OnnxTextModel(at / "model.onnx", at / "tokenizer.json", MAX_TOKENS, threads, device)
            written = json.loads((at / "config.json").read_text(encoding="utf-8"))["id2label"]
            labels = {int(column): label for column, label in written.items()}
        else:
            self._model = NamedCrossEncoder("entailment", self.name, threads, device)
            labels = self._model.labels
        self._columns = _columns(labels, self.name)

    def infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        """The probabilities for each pair of premise and hypothesis."""
        if not pairs:
            return []
        logits = self._model.run(pairs)[:, self._columns].astype(np.float64)
        odds = np.exp(logits - logits.max(axis=1, keepdims=True))
        return [Inference(*row) for row in (odds / odds.sum(axis=1, keepdims=True)).tolist()]


def _columns(labels: Mapping[int, str], name: str) -> list[int]:
    """Models order their labels differently."""
    columns = {label.lower(): column for column, label in labels.items()}
    if columns.keys() != set(Inference._fields):
        raise SetupError(
            f"The setting entailment names {name}, whose id2label has {', '.join(labels.values())}. "
            "It must have entailment, neutral and contradiction."
        )
    return [columns[label] for label in Inference._fields]
