"""Orders a claim's fact-checks by the chance that each is the one about it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ...evidence.retrieval import Hit
from ...schemas import Evidence
from .likeness import Lead
from .logistic import Linear
from .match_curves import shipped_curves
from .tools import Tools


class Effort(NamedTuple):
    least_cosine: float
    leads: int
    reranked: int
    doubt: tuple[float, float]  # the chances of the best lead between which re-ranking can matter


# Most claims in a stream have no fact-check, and the cross-encoder is dear.
QUICK = Effort(least_cosine=0.42, leads=12, reranked=5, doubt=(0.25, 0.9))
THOROUGH = Effort(least_cosine=-1.0, leads=30, reranked=8, doubt=(0.0, 1.0))


class Ranked(NamedTuple):
    lead: Lead
    chance: float


def ranked(leads: Sequence[Lead], curve: Linear) -> list[Ranked]:
    """Best first. What the chances leave over is the chance that none is right."""
    odds = [math.exp(curve.logit(lead.features)) for lead in leads]
    pairs = [Ranked(lead, own / (1 + sum(odds))) for lead, own in zip(leads, odds, strict=True)]
    return sorted(pairs, key=lambda pair: (-pair.chance, pair.lead.hit.entry.key))


def relevance_pair(post: str, fact_check: Evidence) -> tuple[str, str]:
    return post, f"{fact_check.title} {fact_check.text}".strip()


def rank(
    posts: Sequence[str], leads: Sequence[Sequence[Lead]], effort: Effort, tools: Tools
) -> list[list[Hit]]:
    """Each post's leads, with their chances as their scores."""
    curves = shipped_curves()
    rankings = [ranked(each, curves.ranking) for each in leads]
    low, high = effort.doubt
    doubtful = {
        number: [pair.lead for pair in ranking[: effort.reranked]]
        for number, ranking in enumerate(rankings)
        if len(ranking) > 1 and low <= ranking[0].chance <= high
    }
    if doubtful:
        pairs = [relevance_pair(posts[n], lead.hit.entry.evidence) for n in doubtful for lead in doubtful[n]]
        scores = iter(tools.reranker.score(pairs))
        for number, best in doubtful.items():
            scored = [Lead(lead.hit, lead.features | {"relevance": next(scores)}) for lead in best]
            rankings[number] = ranked(scored, curves.reranking)
    return [[replace(lead.hit, score=chance) for lead, chance in ranking] for ranking in rankings]
