"""How well a text answers a query, by a model that reads the two together."""

from collections.abc import Sequence

from .pretrained import RERANKER
from .runtime import OnnxTextModel


class Reranker:
    def __init__(self, threads: int | None = None, device: str = "cpu") -> None:
        folder = RERANKER.prepare()
        self._model = OnnxTextModel(folder / "model.onnx", folder / "tokenizer.json", 192, threads, device)

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """A logit for each pair of query and text: about -11 if they are unrelated, and 10 at best."""
        return [float(logit) for logit in self._model.run(pairs)[:, 0]]
