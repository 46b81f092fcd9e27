"""How well a text answers a query, by a model that reads the two together."""

from collections.abc import Sequence

from ..schemas import SetupError
from .by_name import DEFAULT, NamedCrossEncoder, full_name
from .pretrained import RERANKER
from .runtime import OnnxTextModel


class Reranker:
    def __init__(self, threads: int | None = None, device: str = "cpu", model: str = DEFAULT) -> None:
        self.name = full_name(model, RERANKER)
        self._model: OnnxTextModel | NamedCrossEncoder
        if self.name == RERANKER.source.name:
            at = RERANKER.prepare()
            self._model = OnnxTextModel(at / "model.onnx", at / "tokenizer.json", 192, threads, device)
            return
        self._model = NamedCrossEncoder("reranker", self.name, threads, device)
        if (count := len(self._model.labels)) != 1:
            raise SetupError(f"The setting reranker names {self.name}, which gives {count} scores, not one.")

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """A logit for each pair of query and text: about -11 if they are unrelated, and 10 at best."""
        return [float(logit) for logit in self._model.run(pairs)[:, 0]]
