"""StyleLTC's published experiments: with and without style, across domains, and on a skewed test.

Run: python -m benchmarks.style_comparison DATA
"""

import argparse
from pathlib import Path

import numpy as np

from claimstream.files.cache import cache_dir
from claimstream.lab.detection.liquid import fit
from claimstream.lab.detection.recipes import STYLE
from claimstream.lab.detection.shipped.corpus import Corpus, Row
from claimstream.lab.detection.shipped.gate import features_of
from claimstream.lab.metrics import best_threshold, f1

DOMAINS = {"debates": "ct24_checkworthy", "environment": "ecd", "science": "scdc"}
METHODS = ("styleltc", "styleltc-cfc", "logistic")
SKEWED_SHARE = 0.1


def prepared(rows: list[Row], style: bool) -> tuple[np.ndarray, np.ndarray]:
    return features_of([row["text"] for row in rows], style=style), np.array(
        [r["label"] for r in rows], float
    )


def skewed_f1(labels: np.ndarray, given: np.ndarray) -> float:
    """F1 with the other sentences weighted up until one in ten is a claim."""
    claims, others = given[labels == 1], given[labels == 0]
    hits, false_alarms = SKEWED_SHARE * claims.mean(), (1 - SKEWED_SHARE) * others.mean()
    return float(2 * hits / (SKEWED_SHARE + hits + false_alarms))


def compare(corpus: Corpus, trained_on: str, style: bool, work: Path) -> None:
    """A row for each method: F1 on each domain, on all of them, and on the skewed debates."""
    names = DOMAINS.values() if trained_on == "pooled" else [DOMAINS[trained_on]]
    learning = prepared([row for name in names for row in corpus.training(name)], style)
    tuning_features, tuning_labels = prepared([row for name in names for row in corpus.tuning(name)], style)
    tests = [prepared(corpus.scoring(name), style) for name in DOMAINS.values()]
    for method in METHODS:
        network = fit(*learning, STYLE[method], work)
        threshold = best_threshold(tuning_labels, network.scores(tuning_features))
        results = [(labels, network.scores(features) >= threshold) for features, labels in tests]
        pooled = [np.concatenate(column) for column in zip(*results, strict=True)]
        scores = [*(f1(*result) for result in results), f1(*pooled), skewed_f1(*results[0])]
        title = trained_on if style else f"{trained_on}, no style features"
        print(f"| {title} | `{method}` | {' | '.join(f'{score:.3f}' for score in scores)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, default=cache_dir() / "rebuild", help="for checkpoints")
    arguments = parser.parse_args()
    print(f"| Trained on | Method | {' | '.join(DOMAINS)} | pooled | debates, skewed |")
    print("|---" * (len(DOMAINS) + 4) + "|")
    for trained_on, style in [("debates", False), *((name, True) for name in [*DOMAINS, "pooled"])]:
        compare(Corpus(arguments.data), trained_on, style, arguments.work)


if __name__ == "__main__":
    main()
