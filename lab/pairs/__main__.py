"""Trains a bundled adapter: `python -m claimstream.lab.pairs TASK ROWS OUT`.

ROWS has `train.jsonl`, `dev.jsonl` to calibrate on, and perhaps `test.jsonl`. A row has `id`, `first`,
`second`, `label` (or a list of those that it may be) and perhaps `weight`. OUT gets the adapter, and in
`scores.jsonl` the chances of the dev and test rows.
"""

import argparse
import json
import tempfile
from pathlib import Path
from typing import Any

from ...models.adapters import BASES, AdapterManifest
from ...models.matcher import LABELS, MAX_TOKENS
from ..detection.tuning import Tuning
from .training import AdaptedNetwork, LabelledPair

_MANIFESTS = {
    "matcher": AdapterManifest(task="matcher", labels=LABELS, max_tokens=MAX_TOKENS),
    "multilingual_matcher": AdapterManifest(
        task="multilingual_matcher", base="multilingual-entailment", labels=LABELS, max_tokens=MAX_TOKENS
    ),
    "screen": AdapterManifest(task="screen", base="reranker", labels=LABELS, max_tokens=128),
    "judge": AdapterManifest(task="judge", labels=("supported", "refuted", "unverified"), max_tokens=256),
}


def _read(path: Path) -> tuple[list[dict[str, Any]], list[LabelledPair]]:
    rows = [json.loads(line) for line in path.read_bytes().splitlines()] if path.exists() else []
    labels = [row.get("label") or [] for row in rows]
    return rows, [
        LabelledPair(
            row["first"],
            row["second"],
            (each,) if isinstance(each, str) else tuple(each),
            row.get("weight", 1.0),
        )
        for row, each in zip(rows, labels, strict=True)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=list(_MANIFESTS))
    parser.add_argument("rows", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--batch-size", type=int, default=48)
    parser.add_argument("--learning-rate", type=float, default=6e-4)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--start", type=Path, help="an adapter to go on from")
    parser.add_argument("--frozen-layers", type=int)
    asked = parser.parse_args()
    (_, train), (dev_rows, dev), (test_rows, test) = (
        _read(asked.rows / f"{part}.jsonl") for part in ("train", "dev", "test")
    )
    tuning = Tuning(
        BASES[_MANIFESTS[asked.task].base].source,
        asked.epochs,
        asked.batch_size,
        asked.learning_rate,
        frozen_layers=asked.frozen_layers,
        seed=asked.seed,
    )
    network = AdaptedNetwork(_MANIFESTS[asked.task], tuning, asked.start)
    network.train(train, Path(tempfile.gettempdir(), "claimstream-checkpoints"))
    network.calibrate(dev)
    asked.out.mkdir(parents=True, exist_ok=True)
    network.save(asked.out)
    chances = (network.logits([*dev, *test]) / network.manifest.temperature).softmax(1).tolist()
    with (asked.out / "scores.jsonl").open("w", encoding="utf-8") as lines:
        for row, each in zip([*dev_rows, *test_rows], chances, strict=True):
            named = {
                label: round(chance, 4) for label, chance in zip(network.manifest.labels, each, strict=True)
            }
            lines.write(json.dumps({"id": row["id"], "set": row.get("set"), "chances": named}) + "\n")


if __name__ == "__main__":
    main()
