"""How high the sentences that PolitiFact checked stand in a debate: `python -m benchmarks.ranking DATA`.

The debate is left out of the filters' training, and no index is used, so no fact-check can help.
"""

import argparse
from pathlib import Path

import numpy as np
from sklearn.metrics import average_precision_score, roc_auc_score

from benchmarks.workload import rows
from claimstream.models.detection import load_detector
from claimstream.text.quantities import load_quantity_finder
from claimstream.text.words import terms
from training.filters.labelled import RANKED_DEBATE, spoken

_DEBATE_ID = "20160926"
_TOPS = (10, 50, 100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--method", default="default", help="of check-worthiness")
    asked = parser.parse_args()
    checked = (
        row for part in ("train", "dev") for row in rows(asked.data / f"verify/politifact/{part}.jsonl.gz")
    )
    chosen = {tuple(terms(row["text"])) for row in checked if row["id"].startswith(_DEBATE_ID)}
    texts = [row["text"] for row in spoken(asked.data, RANKED_DEBATE)]
    is_chosen = np.array([tuple(terms(text)) in chosen for text in texts])
    worth = load_detector("checkworthy", asked.method).scores(texts)
    has_figure = np.array(list(map(bool, load_quantity_finder().find(texts, [None] * len(texts)))))
    rankings = {
        "Check-worthiness": worth,
        "Times objectivity": worth * (1 - load_detector("subjectivity").scores(texts)),
        "Those with a quantity first": worth + has_figure,
        "Length": np.array(list(map(len, texts))),
    }
    print(f"{is_chosen.sum()} chosen, of {len(texts):,} sentences")
    print(f"Average precision | AUC | among the first {_TOPS}")
    for name, scores in rankings.items():
        found = " | ".join(str(is_chosen[np.argsort(-scores)[:top]].sum()) for top in _TOPS)
        precision, area = average_precision_score(is_chosen, scores), roc_auc_score(is_chosen, scores)
        print(f"| {name} | {precision:.3f} | {area:.3f} | {found} |")


if __name__ == "__main__":
    main()
