"""Few-shot verdicts under the paper's protocol: `python -m benchmarks.few_shot DATA --work DIR`.

Each of ten seeds draws n examples a class from train claims, and the class vectors are scored on dev claims.
Vectors are kept in DIR, so a run that was stopped goes on where it was.
"""

import argparse
import hashlib
import random
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.workload import rows
from claimstream.claims.statements import words_of
from claimstream.models.encoder import Encoder
from claimstream.models.entailment import EntailmentModel
from claimstream.schemas import Evidence
from claimstream.verification.methods.entailment.excerpts import excerpt, premise
from claimstream.verification.methods.few_shot.class_vectors import ClassVectors
from claimstream.verification.methods.few_shot.examples import pair_vectors

SEEDS = range(123, 133)
SHOTS = (2, 10, 20, 50)
LABELS = ("supported", "refuted", "unverified")
# Claims for each label, from train and from dev. Binary FEVER sets the first against the other two.
SIZES = {"fever": ((100, 100, 100), (300, 150, 150)), "scifact": ((50, 50, 50), (37, 37, 37))}
PAIR_READER = "the entailment model"
PAPERS_ENCODERS = ("google-bert/bert-base-uncased", "sentence-transformers/bert-base-nli-mean-tokens")

Sample = tuple[np.ndarray, list[str]]


def pairs(data: Path, name: str, part: str) -> list[tuple[str, str, str]]:
    """Evidence, claim and label. Long evidence is cut as the cascade cuts it, never to its rationale."""
    claims = rows(data / f"verify/{name}/{part}.jsonl.gz")
    random.Random(0).shuffle(claims)
    return [
        (_evidence(row), row["text"], label)
        for label, size in zip(LABELS, SIZES[name][part == "dev"], strict=True)
        for row in [row for row in claims if row["label"] == label][:size]
    ]


def with_random_evidence(triples: Sequence[tuple[str, str, str]]) -> list[tuple[str, str, str]]:
    """FEVER gives an unverified claim no evidence. Here it gets another claim's, not the most alike."""
    draw = random.Random(0)
    return [
        (draw.choice(triples)[0] if label == "unverified" else evidence, claim, label)
        for evidence, claim, label in triples
    ]


def _evidence(row: dict[str, Any]) -> str:
    passages = [Evidence(id=p["id"], title=p["title"], text=p["text"]) for p in row["evidence"][:2]]
    return " ".join(premise(excerpt(passage, words_of(row["text"]))) for passage in passages)


@cache
def model(name: str) -> Callable[[Sequence[Any]], np.ndarray]:
    if name == PAIR_READER:
        entailment = EntailmentModel()
        return lambda texts: pair_vectors(entailment, texts)
    if name == Encoder.name:
        return Encoder().encode
    import torch
    from transformers import AutoModel, AutoTokenizer

    tokenizer, network = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)

    @torch.no_grad()
    def mean_of_tokens(texts: Sequence[str]) -> np.ndarray:
        inputs = tokenizer(list(texts), padding=True, truncation=True, max_length=128, return_tensors="pt")
        mask = inputs["attention_mask"].unsqueeze(-1)
        return ((network(**inputs).last_hidden_state * mask).sum(1) / mask.sum(1)).numpy()

    return mean_of_tokens


def encoded(name: str, texts: Sequence[Any], work: Path) -> np.ndarray:
    def file_of(text: Any) -> Path:
        return work / f"{hashlib.sha256(repr((name, text)).encode()).hexdigest()[:20]}.npy"

    missing = sorted({text for text in texts if not file_of(text).exists()}, key=lambda text: len(str(text)))
    for start in range(0, len(missing), 24):
        batch = missing[start : start + 24]
        for text, vector in zip(batch, model(name)(batch), strict=True):
            np.save(work / "partial.npy", vector)
            (work / "partial.npy").rename(file_of(text))
    return np.stack([np.load(file_of(text)) for text in texts])


def sample(name: str, signed: bool, triples: Sequence[tuple[str, str, str]], work: Path) -> Sample:
    evidence, claims, labels = map(list, zip(*triples, strict=True))
    if name == PAIR_READER:
        return encoded(name, list(zip(evidence, claims, strict=True)), work), labels
    difference = encoded(name, evidence, work) - encoded(name, claims, work)
    return difference if signed else np.abs(difference), labels


def binary(three: Sample) -> Sample:
    return three[0], ["supported" if label == "supported" else "not" for label in three[1]]


def balanced(three: Sample) -> Sample:
    members = [np.flatnonzero(np.array(three[1]) == label) for label in LABELS]
    chosen = np.concatenate([each[: min(map(len, members))] for each in members])
    return three[0][chosen], [three[1][number] for number in chosen]


def accuracy(train: Sample, test: Sample, shots: int) -> str:
    classes = [[n for n, label in enumerate(train[1]) if label == name] for name in sorted(set(train[1]))]
    if shots >= min(map(len, classes)):  # every seed would draw the same
        return ""
    scores = []
    for draw in map(random.Random, SEEDS):
        chosen = [number for members in classes for number in draw.sample(members, shots)]
        guesses = ClassVectors(train[0][chosen], [train[1][number] for number in chosen]).nearest(test[0])
        scores.append(
            100 * np.mean([guess == right for (guess, _), right in zip(guesses, test[1], strict=True)])
        )
    return f"{np.mean(scores):.1f} ± {np.std(scores):.1f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--work", type=Path, required=True)
    parser.add_argument(
        "--encoders",
        nargs="*",
        default=[PAIR_READER, Encoder.name, *PAPERS_ENCODERS],
        help="from Hugging Face",
    )
    arguments = parser.parse_args()
    arguments.work.mkdir(parents=True, exist_ok=True)
    texts = {(name, part): pairs(arguments.data, name, part) for name in SIZES for part in ("train", "dev")}
    print(f"| Vectors | Task | {' | '.join(f'{shots} shots' for shots in SHOTS)} |")
    for name in arguments.encoders:
        for signed in (False,) if name == PAIR_READER else (False, True):
            fever, fever_dev, scifact, scifact_dev = (
                sample(name, signed, triples, arguments.work) for triples in texts.values()
            )
            drawn, drawn_dev = (
                sample(name, signed, with_random_evidence(texts["fever", part]), arguments.work)
                for part in ("train", "dev")
            )
            tasks = {
                "FEVER, binary, random evidence": (binary(drawn), binary(drawn_dev)),
                "FEVER, random evidence": (drawn, balanced(drawn_dev)),
                "FEVER, binary": (binary(fever), binary(fever_dev)),
                "FEVER": (fever, balanced(fever_dev)),
                "SciFact": (scifact, scifact_dev),
                "SciFact, by FEVER's vectors": (fever, scifact_dev),
                "FEVER, by SciFact's vectors": (scifact, balanced(fever_dev)),
            }
            for task, (train, test) in tasks.items():
                scores = " | ".join(accuracy(train, test, shots) for shots in SHOTS)
                print(f"| {name}{', signed' * signed} | {task} | {scores} |", flush=True)


if __name__ == "__main__":
    main()
