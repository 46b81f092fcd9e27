"""Fine-tunes an encoder on hard labels or on a teacher's probabilities."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import ArrayLike

from ..progress import say, track
from .checkpoint import Checkpoint
from .network import Classifier, best_device, half_precision_on
from .tuning import Tuning

_BATCHES_SORTED_TOGETHER = 12


def fine_tune(
    texts: Sequence[str],
    targets: ArrayLike,
    tuning: Tuning,
    work: Path,
    start: Classifier | None = None,
) -> Classifier:
    """Trains `start` further, if there is one, and otherwise the pretrained base."""
    torch.manual_seed(tuning.seed)
    device = best_device()
    network = start or Classifier(tuning)
    network.to(device)
    rows = network.tokenise(texts)
    batches = plan_batches([len(row) for row in rows], tuning)
    targets = np.asarray(targets, np.float32)
    wanted = torch.tensor(targets, device=device)
    rates = (tuning.learning_rate, tuning.head_learning_rate or tuning.learning_rate)
    optimiser = torch.optim.AdamW(
        [
            {"params": [p for p in part.parameters() if p.requires_grad]}
            for part in (network.encoder, network.head)
        ],
        weight_decay=tuning.weight_decay,
        fused=device.type != "mps",
    )
    run = (tuning, rows, zlib.crc32(targets.tobytes()))
    checkpoint = Checkpoint(work, (run, start.head.weight.tolist()) if start else run, network, optimiser)

    say(f"Fine-tuning {tuning.base.name} on {len(rows):,} texts: {len(batches):,} steps on {device.type}")
    network.train(tuning.dropout)
    for step in track(range(checkpoint.restore(), len(batches)), "Training"):
        for group, rate in zip(optimiser.param_groups, rates, strict=True):
            group["lr"] = rate * rate_share(step, len(batches), tuning.warm_up)
        batch = batches[step]
        with half_precision_on(device):
            outputs = network(*network.pad([rows[i] for i in batch]))
        network.loss(outputs.float(), wanted[batch]).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        checkpoint.note(step + 1, len(batches))
    network.eval()
    return network


def plan_batches(lengths: Sequence[int], tuning: Tuning) -> list[list[int]]:
    """Every batch of the run. Texts of like length go together, since padding costs as much as words."""
    random = np.random.default_rng(tuning.seed)
    size = tuning.batch_size
    planned: list[list[int]] = []
    for _ in range(tuning.epochs):
        shuffled = random.permutation(len(lengths)).tolist()
        epoch: list[list[int]] = []
        for start in range(0, len(shuffled), size * _BATCHES_SORTED_TOGETHER):
            pool = sorted(shuffled[start : start + size * _BATCHES_SORTED_TOGETHER], key=lengths.__getitem__)
            epoch += [pool[i : i + size] for i in range(0, len(pool), size)]
        planned += [epoch[i] for i in random.permutation(len(epoch))]
    return planned


def rate_share(step: int, steps: int, warm_up: float) -> float:
    rising = max(1.0, warm_up * steps)
    return min((step + 1) / rising, (steps - step) / max(1.0, steps - rising), 1.0)
