"""The cost of verifying a claim, beside the same DeBERTa in `transformers`, on FEVER's dev claims.

Each claim brings its evidence, so nothing is searched for and no cache answers. `transformers` reads one pair
a claim and takes the likeliest label. claimstream does all that it does for a claim: it embeds and re-ranks
the evidence, reads names and figures, and may ask the model more than once or not at all.
"""

import random
from collections.abc import Sequence
from pathlib import Path
from statistics import mean

import torch

from benchmarks.scoring import OPPOSITE
from benchmarks.speed.full_precision import Entailment, has_bfloat16
from benchmarks.speed.runs import Spent, cores, timed
from benchmarks.workload import Row, rows
from claimstream.lab.cases import cases_of
from claimstream.lab.examples import Example
from claimstream.streams import Monitor

_WARM_UP_CLAIMS = 16
_BATCH_CLAIMS = 24  # as in the verifying stages
_VERDICTS = {"entailment": "supported", "contradiction": "refuted", "neutral": "unverified"}


def measure(data: Path, home: Path, count: int) -> dict[str, str]:
    torch.set_num_threads(cores())
    fever = rows(data / "verify/fever/dev.jsonl.gz")
    random.Random(0).shuffle(fever)
    warm_up, claims = fever[:_WARM_UP_CLAIMS], fever[_WARM_UP_CLAIMS : _WARM_UP_CLAIMS + count]
    pairs = _pairs(claims)

    with Monitor(home, repeat_cache=0) as monitor:
        resources = monitor.resources
        verifier = resources.new_verifier()

        def verify(batch: Sequence[Row]) -> list[str]:
            return [
                finding.label for finding in verifier.judge(cases_of(list(map(_example, batch)), resources))
            ]

        verify(warm_up)
        with timed() as whole:
            starts = range(0, len(claims), _BATCH_CLAIMS)
            ours = [label for start in starts for label in verify(claims[start : start + _BATCH_CLAIMS])]
        with timed() as model_alone:
            inferences = resources.entailment.infer(pairs)

    def in_transformers(dtype: torch.dtype) -> tuple[Spent, list[str]]:
        model = Entailment(dtype)
        model.labels(_pairs(warm_up))
        with timed() as spent:
            return spent, model.labels(pairs)

    full, theirs = in_transformers(torch.float32)

    def cost(spent: Spent) -> str:
        return f"{1000 * spent.seconds / len(claims):.1f} ms"

    def gain(spent: Spent) -> str:
        return f"{full.seconds / spent.seconds:.1f} ({full.cpu_seconds / spent.cpu_seconds:.1f})"

    def pair_for_pair(name: str, spent: Spent, labels: Sequence[str]) -> dict[str, str]:
        agreement = mean(one == other for one, other in zip(labels, theirs, strict=True))
        return {
            f"the same pair in {name}": cost(spent),
            f"{name}: times as fast as fp32 (by CPU time)": gain(spent),
            f"{name}: pairs with the label of fp32": f"{agreement:.1%}",
        }

    figures = {
        f"a claim in transformers, fp32, over {len(claims)}": cost(full),
        "a claim in claimstream": cost(whole),
        "times as fast (by CPU time); target 3": gain(whole),
        "decided rightly, wrongly: transformers": _tally(claims, [_VERDICTS[label] for label in theirs]),
        "decided rightly, wrongly: claimstream": _tally(claims, ours),
    }
    likeliest = [each._fields[each.index(max(each))] for each in inferences]
    figures |= pair_for_pair("claimstream's model", model_alone, likeliest)
    if has_bfloat16():
        figures |= pair_for_pair("transformers, bf16", *in_transformers(torch.bfloat16))
    return figures


def _pairs(claims: Sequence[Row]) -> list[tuple[str, str]]:
    return [(_premise(claim["evidence"]), claim["text"]) for claim in claims]


def _premise(evidence: Sequence[Row]) -> str:
    """Each article's title comes once, as its sentences may say only "he"."""
    articles: dict[str, list[str]] = {}
    for sentence in evidence:
        articles.setdefault(sentence["title"], []).append(sentence["text"])
    return " ".join(f"{title}: {' '.join(sentences)}" for title, sentences in articles.items())


def _example(row: Row) -> Example:
    return Example(row["id"], row["text"], line=0, fields=row)


def _tally(claims: Sequence[Row], labels: Sequence[str]) -> str:
    right = [
        label == claim["label"] for claim, label in zip(claims, labels, strict=True) if label in OPPOSITE
    ]
    return f"{sum(right)}, {len(right) - sum(right)}"
