"""Teaches one encoder both scores of the filters, while its vector stays where the base's is."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import ArrayLike
from peft import LoraConfig, inject_adapter_in_model

from ...models.adapters import AdapterManifest
from ...models.encoder import DIMENSIONS
from ...models.heads import OUTPUTS, SCORES
from ..adapters import adapter_weights, save_adapter
from .finetune import fine_tune
from .network import Classifier, best_device
from .tuning import Tuning

_VECTOR_WEIGHT = 2.0


class HeadedEncoder(Classifier):
    def __init__(self, tuning: Tuning, rank: int) -> None:
        super().__init__(tuning)
        inject_adapter_in_model(
            LoraConfig(r=rank, lora_alpha=rank, target_modules=r".*\.layer\..*(query|key|value|dense)"),
            self.encoder,
        )
        self.head = torch.nn.Linear(DIMENSIONS, OUTPUTS)
        self.head.weight.data[len(SCORES) :] = torch.eye(DIMENSIONS)
        self.head.bias.data.zero_()

    def loss(self, outputs: Any, wanted: Any) -> Any:
        count, functions = len(SCORES), torch.nn.functional
        scores = functions.binary_cross_entropy_with_logits(outputs[:, :count], wanted[:, :count]) * count
        return (
            scores
            + _VECTOR_WEIGHT * (1 - functions.cosine_similarity(outputs[:, count:], wanted[:, count:])).mean()
        )


def train_heads(
    texts: Sequence[str], scores: ArrayLike, tuning: Tuning, rank: int, work: Path
) -> HeadedEncoder:
    """`scores` has a row for each text, in the order of `SCORES`."""
    torch.manual_seed(tuning.seed)
    network = HeadedEncoder(tuning, rank)
    network.to(best_device())
    vectors = network.outputs(texts)[:, len(SCORES) :].numpy()  # untrained, it is the base
    fine_tune(texts, np.hstack([np.asarray(scores), vectors]), tuning, work, start=network)
    return network


def save_heads(network: HeadedEncoder, manifest: AdapterManifest, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    save_adapter(adapter_weights(network.encoder, network.head), manifest, folder)
