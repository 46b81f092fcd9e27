"""Fits the fact-checks' ranking on train data: `python -m benchmarks.matching.fit_ranking DATA HOME`.

HOME holds the Snopes and PolitiFact fact-checks. A ranker is a softmax over the leads and "none of them".
"""

import random
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

from benchmarks.workload import Row, disguised, planted_and_chatter, rows
from claimstream.lab.match import signed
from claimstream.schemas import Claim
from claimstream.streams.resources import Resources
from claimstream.streams.settings import load_settings
from claimstream.verification.leads import LeadFinder
from claimstream.verification.logistic import Linear
from claimstream.verification.match_curves import SHIPPED, MatchCurves
from claimstream.verification.ranking import THOROUGH, ranked, relevance_pair
from claimstream.verification.ranking_features import Lead, Search, leads_of

RERANKED_POSTS = 700
CHATTER_POSTS = 400
PENALTY = 0.02


class Choice(NamedTuple):
    post: str
    leads: list[Lead]
    right: set[str]  # the ids of the post's fact-checks, which need not be among the leads
    weight: float


def as_claim(row: Row) -> Claim:
    return signed(Claim(id=row["id"], post_id=row["id"], post_key=row["id"], text=row["text"]))


def fit_rankers(data: Path, resources: Resources) -> tuple[Linear, Linear]:
    """Half the tweets lose their signature. Every post is also shown with its own fact-checks taken away."""
    dev = {disguised(row)["text"] for row in rows(data / "verify/snopes/dev.jsonl.gz")}
    tweets = [row for row in rows(data / "verify/snopes/train.jsonl.gz") if disguised(row)["text"] not in dev]
    posts = [disguised(row) if number % 2 else row for number, row in enumerate(tweets)]
    posts += rows(data / "verify/politifact/train.jsonl.gz")[::2]
    random.Random(0).shuffle(posts)
    posts += planted_and_chatter(data, "train")[1][:CHATTER_POSTS]
    claims = [as_claim(row) for row in posts]
    choices = []
    for row, claim, (search,) in zip(posts, claims, LeadFinder(resources).searches(claims), strict=True):
        right = set(row.get("matches", ()))
        others = [hit for hit in search.hits if hit.entry.evidence.id not in right]
        for hits, weight in ((search.hits, 1.0), (others, 0.3 if right else 0.0)):
            leads = leads_of(claim, [Search(search.text, search.vector, hits)], THOROUGH.leads, -1.0)
            choices.append(Choice(search.text, leads, right, weight))
    ranking = fit_softmax(choices)
    rescored = [with_relevance(choice, ranking, resources) for choice in choices[: 2 * RERANKED_POSTS]]
    return ranking, fit_softmax(rescored)


def with_relevance(choice: Choice, ranking: Linear, resources: Resources) -> Choice:
    best = [pair.lead for pair in ranked(choice.leads, ranking)[:5]]
    scores = resources.reranker.score([relevance_pair(choice.post, lead.hit.entry.evidence) for lead in best])
    leads = [Lead(lead.hit, lead.features | {"relevance": s}) for lead, s in zip(best, scores, strict=True)]
    return choice._replace(leads=leads)


def fit_softmax(choices: Sequence[Choice]) -> Linear:
    names = list(choices[0].leads[0].features)
    shape = (len(choices), max(len(choice.leads) for choice in choices) + 1)
    features, is_there, is_right = np.zeros((*shape, len(names) + 1)), np.zeros(shape), np.zeros(shape)
    for row, choice in enumerate(choices):
        for column, lead in enumerate(choice.leads, 1):
            features[row, column] = [*(lead.features[name] for name in names), 1]
            is_right[row, column] = lead.hit.entry.evidence.id in choice.right
        is_there[row, : len(choice.leads) + 1] = 1
        is_right[row, 0] = not is_right[row].any()
    counts = np.array([choice.weight for choice in choices])

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logits = features @ weights
        odds = np.exp(logits - logits.max(1, keepdims=True)) * is_there + 1e-300
        total, right = odds.sum(1, keepdims=True), (odds * is_right).sum(1, keepdims=True)
        gradient = np.einsum("r,rc,rcf->f", counts, odds / total - odds * is_right / right, features)
        shrunk = np.append(weights[:-1], 0)
        surprise = counts @ np.log(total / right)[:, 0]
        return surprise + PENALTY * shrunk @ shrunk, gradient + 2 * PENALTY * shrunk

    *weights, bias = minimize(loss, np.zeros(len(names) + 1), jac=True, method="BFGS").x.round(3).tolist()
    return Linear(weights=dict(zip(names, weights, strict=True)), bias=bias)


if __name__ == "__main__":
    with Resources(load_settings(home=sys.argv[2])) as opened:
        first, second = fit_rankers(Path(sys.argv[1]), opened)
    SHIPPED.write_text(MatchCurves(ranking=first, reranking=second).model_dump_json(indent=2) + "\n", "utf-8")
