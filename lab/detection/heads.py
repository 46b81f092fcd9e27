"""Teaches one encoder both scores of the filters, while its vector stays where the base's is."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from peft import LoraConfig, inject_adapter_in_model

from ...models.adapters import AdapterManifest
from ...models.encoder import DIMENSIONS, Encoder
from ...models.heads import OUTPUTS, SCORES
from ...text.normalise import normalise
from ..adapters import adapter_weights, save_adapter
from .finetune import fine_tune
from .network import Classifier
from .tuning import Tuning

_VECTOR_WEIGHT = 1.5


class HeadedEncoder(Classifier):
    def __init__(self, tuning: Tuning, rank: int) -> None:
        super().__init__(tuning)
        layers = "|".join(map(str, range(tuning.frozen_layers or 0, self.encoder.config.num_hidden_layers)))
        targets = rf".*\.layer\.({layers})\..*(query|key|value|dense)"
        inject_adapter_in_model(LoraConfig(r=rank, lora_alpha=rank, target_modules=targets), self.encoder)
        self.head = torch.nn.Linear(DIMENSIONS, OUTPUTS)
        self.head.weight.data[len(SCORES) :] = torch.eye(DIMENSIONS)
        self.head.bias.data.zero_()

    def loss(self, outputs: Any, wanted: Any) -> Any:
        count, functions = len(SCORES), torch.nn.functional
        logits, labels = outputs[:, :count], wanted[:, :count]
        scores = functions.binary_cross_entropy_with_logits(
            logits, labels.nan_to_num(), ~labels.isnan(), reduction="sum"
        )
        drift = 1 - functions.cosine_similarity(outputs[:, count:], wanted[:, count:])
        return scores / len(outputs) + _VECTOR_WEIGHT * drift.mean()


def train_heads(
    texts: Sequence[str],
    scores: ArrayLike,
    manifest: AdapterManifest,
    tuning: Tuning,
    rank: int,
    folder: Path,
) -> None:
    """`scores` has a row for each text, in the order of `SCORES`, with NaN where it has no label."""
    vectors = Encoder(torch.get_num_threads(), model=tuning.base.name).encode(list(map(normalise, texts)))
    torch.manual_seed(tuning.seed)
    network = HeadedEncoder(tuning, rank)
    fine_tune(
        texts, np.hstack([np.asarray(scores), vectors]), tuning, folder.with_name("checkpoints"), network
    )
    folder.mkdir(parents=True, exist_ok=True)
    save_adapter(adapter_weights(network.encoder, network.head), manifest, folder)
