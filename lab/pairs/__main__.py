"""Trains a bundled adapter: `python -m claimstream.lab.pairs TASK ROWS OUT`.

ROWS has `train.jsonl`, `dev.jsonl` to calibrate on, and perhaps `test.jsonl`. A row has `id`, `first`,
`second`, `label` (or a list of those that it may be) and perhaps `weight`. OUT gets the adapter, and in
`scores.jsonl` the chances of the dev and test rows. A `--teacher` is a large model that also scores the
unlabelled rows of `pool.jsonl`, and a run that is `--taught` by its OUT learns from those too.
"""

import argparse
import json
import random
import tempfile
from pathlib import Path
from typing import Any

from ...models.adapters import BASES, AdapterManifest
from ...models.matcher import LABELS, MAX_TOKENS
from ..detection.bases import DEBERTA_LARGE
from ..detection.tuning import Tuning
from .training import AdaptedNetwork, LabelledPair

_SURE = 0.97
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


def _taught(pool: list[LabelledPair], teacher: Path, share: float) -> list[LabelledPair]:
    """What the teacher is sure is unrelated teaches least, so a share leaves those pairs out first."""
    scored = map(json.loads, (teacher / "scores.jsonl").read_bytes().splitlines()[-len(pool) :])
    pairs = [
        pair._replace(taught=tuple(row["chances"].values())) for pair, row in zip(pool, scored, strict=True)
    ]
    chance = random.Random(0)
    return [pair for pair in pairs if chance.random() < share * (1 if pair.taught[-1] > _SURE else 2)]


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
    parser.add_argument("--teacher", action="store_true")
    parser.add_argument("--taught", type=Path, help="a teacher's OUT")
    parser.add_argument("--pool-share", type=float, default=1.0)
    asked = parser.parse_args()
    (_, train), (dev_rows, dev), (test_rows, test) = (
        _read(asked.rows / f"{part}.jsonl") for part in ("train", "dev", "test")
    )
    pool_rows, pool = _read(asked.rows / "pool.jsonl")
    if asked.teacher:
        test_rows, test = test_rows + pool_rows, test + pool
    if asked.taught:
        train += _taught(pool, asked.taught, asked.pool_share)
    tuning = Tuning(
        DEBERTA_LARGE if asked.teacher else BASES[_MANIFESTS[asked.task].base].source,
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
