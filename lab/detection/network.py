"""A pretrained encoder with one output, and its tokenizer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from ...models.hub import Pinned
from ...schemas import SetupError
from ...text.normalise import normalise
from ..progress import track
from .slimming import keep_common_pieces, narrow_relative_positions
from .tuning import Tuning

_SCORING_BATCH = {"cuda": 512}  # elsewhere, 32


def best_device() -> Any:
    if torch.cuda.is_available():
        return torch.device("cuda")
    return torch.device("mps" if torch.backends.mps.is_available() else "cpu")


def half_precision_on(device: Any) -> Any:
    return torch.autocast(
        "cuda", torch.bfloat16, enabled=device.type == "cuda" and torch.cuda.is_bf16_supported()
    )


def load_pretrained(kind: Any, base: Pinned, **options: Any) -> Any:
    """A model or tokenizer from Hugging Face, or from a folder of that name."""
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        return kind.from_pretrained(base.name, revision=base.revision, **options)
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0]
        raise SetupError(f"Could not load the model {base.name}: {cause}") from error


class Classifier(torch.nn.Module):
    def __init__(self, tuning: Tuning) -> None:
        super().__init__()
        self.tuning = tuning
        self.encoder = load_pretrained(AutoModel, tuning.base, dtype=torch.float32)
        self.encoder.pooler = None
        pretrained = load_pretrained(AutoTokenizer, tuning.base)
        self.padding_id = pretrained.pad_token_id or 0
        self.tokenizer = pretrained.backend_tokenizer
        narrow_relative_positions(self.encoder, tuning.max_tokens)
        if tuning.vocabulary:
            self.tokenizer = keep_common_pieces(self.encoder, self.tokenizer, tuning.vocabulary)
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(tuning.max_tokens)
        self.head = torch.nn.Linear(self.encoder.config.hidden_size, 1)
        if tuning.frozen_layers is not None:
            self._freeze(tuning.frozen_layers)

    def _freeze(self, count: int) -> None:
        layers = next(part for part in self.encoder.modules() if isinstance(part, torch.nn.ModuleList))
        self.encoder.requires_grad_(False)
        layers[count:].requires_grad_(True)

    def forward(self, input_ids: Any, attention_mask: Any) -> Any:
        states = self.encoder(input_ids=input_ids, attention_mask=attention_mask).last_hidden_state
        if not self.tuning.mean_pooling:
            return self.head(states[:, 0])
        present = attention_mask.unsqueeze(-1).to(states.dtype)
        return self.head((states * present).sum(1) / present.sum(1))

    def loss(self, outputs: Any, wanted: Any) -> Any:
        return torch.nn.functional.binary_cross_entropy_with_logits(outputs[:, 0], wanted)

    def tokenise(self, texts: Sequence[str]) -> list[list[int]]:
        return [each.ids for each in self.tokenizer.encode_batch([normalise(text) for text in texts])]

    def pad(self, rows: Sequence[list[int]]) -> tuple[Any, Any]:
        width = max(map(len, rows))
        ids = [row + [self.padding_id] * (width - len(row)) for row in rows]
        mask = [[1] * len(row) + [0] * (width - len(row)) for row in rows]
        device = self.head.weight.device
        return torch.tensor(ids, device=device), torch.tensor(mask, device=device)

    def scores(self, texts: Sequence[str]) -> NDArray[np.float32]:
        scores: NDArray[np.float32] = self.outputs(texts)[:, 0].sigmoid().numpy()
        return scores

    def outputs(self, texts: Sequence[str]) -> Any:
        rows, device = self.tokenise(texts), self.head.weight.device
        order, size = np.argsort([len(row) for row in rows]), _SCORING_BATCH.get(device.type, 32)
        outputs = torch.zeros(len(rows), self.head.out_features)
        self.eval()
        with torch.no_grad(), half_precision_on(device):
            for start in track(range(0, len(rows), size), "Scoring"):
                batch = order[start : start + size]
                outputs[batch] = self(*self.pad([rows[i] for i in batch])).float().cpu()
        return outputs
