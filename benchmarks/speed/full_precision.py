"""The cascade's own pretrained models, run by `transformers`: in 32-bit floats, unless asked otherwise."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from claimstream.lab.detection.network import load_pretrained
from claimstream.models.encoder import DIMENSIONS
from claimstream.models.hub import Pinned
from claimstream.models.pretrained import ENCODER, ENTAILMENT

_MAX_TOKENS = 256


def has_bfloat16() -> bool:
    """A processor without its own instructions for it is slower at it than at 32 bits."""
    return bool(torch.cpu._is_avx512_bf16_supported())


class _Model:
    def __init__(self, kind: Any, source: Pinned, batch_size: int, dtype: Any = torch.float32) -> None:
        self.network = load_pretrained(kind, source, dtype=dtype).eval()
        self._tokenizer = load_pretrained(AutoTokenizer, source)
        self._batch_size = batch_size

    def run(self, texts: Sequence[Any], output: Callable[[Any, Any], Any]) -> NDArray[np.float32]:
        """In batches sorted by length. `output` gets the network's result and the attention mask."""
        tokens = self._tokenizer(list(texts), truncation=True, max_length=_MAX_TOKENS)
        order = np.argsort([len(ids) for ids in tokens["input_ids"]])
        outputs = []
        with torch.inference_mode():
            for start in range(0, len(order), self._batch_size):
                chosen = order[start : start + self._batch_size]
                rows = {name: [values[i] for i in chosen] for name, values in tokens.items()}
                batch = self._tokenizer.pad(rows, return_tensors="pt")
                outputs.append(output(self.network(**batch), batch["attention_mask"]))
        return torch.cat(outputs).float().numpy()[np.argsort(order)]


class Encoder:
    name = ENCODER.source.name
    dimensions = DIMENSIONS

    def __init__(self) -> None:
        self._model = _Model(AutoModel, ENCODER.source, batch_size=32)

    def encode(self, texts: Sequence[str]) -> NDArray[np.float32]:
        sums = self._model.run(
            texts, lambda result, mask: (result.last_hidden_state * mask[..., None]).sum(1)
        )
        return sums / np.linalg.norm(sums, axis=1, keepdims=True)


class Entailment:
    def __init__(self, dtype: Any = torch.float32) -> None:
        # On a processor, 8 pairs at a time are faster than 4 or 16.
        self._model = _Model(AutoModelForSequenceClassification, ENTAILMENT.source, batch_size=8, dtype=dtype)

    def labels(self, pairs: Sequence[tuple[str, str]]) -> list[str]:
        """`entailment`, `neutral` or `contradiction`, for each premise and hypothesis."""
        if not pairs:
            return []
        likeliest = self._model.run(pairs, lambda result, _: result.logits).argmax(axis=1)
        return [self._model.network.config.id2label[column].lower() for column in likeliest.tolist()]
