"""Orders a claim's fact-checks by the chance that each is the one about it."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..evidence.retrieval import Hit
from ..schemas import Evidence
from .dependencies import Dependencies
from .logistic import Linear
from .match_curves import shipped_curves
from .ranking_features import Lead


class Effort(NamedTuple):
    least_cosine: float
    leads: int
    reranked: int
    doubt: tuple[float, float]  # the chances of the best lead between which re-ranking can matter
    rival: float  # the least share of the best lead's chance that gets another re-ranked with it


# Most claims in a stream have no fact-check, and the cross-encoder is dear.
QUICK = Effort(least_cosine=0.42, leads=12, reranked=5, doubt=(0.25, 0.9), rival=0.4)
THOROUGH = Effort(least_cosine=-1.0, leads=30, reranked=8, doubt=(0.0, 1.0), rival=0.0)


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
    posts: Sequence[str], leads: Sequence[Sequence[Lead]], effort: Effort, dependencies: Dependencies
) -> list[list[Hit]]:
    """Each post's leads, with their chances as their scores."""
    curves = shipped_curves()
    rankings = [ranked(each, curves.ranking) for each in leads]
    doubtful = {
        n: rivals for n, ranking in enumerate(rankings) if len(rivals := _rivals(ranking, effort)) > 1
    }
    if doubtful:
        pairs = [relevance_pair(posts[n], lead.hit.entry.evidence) for n in doubtful for lead in doubtful[n]]
        scores = iter(dependencies.reranker.score(pairs))
        for number, rivals in doubtful.items():
            scored = [Lead(lead.hit, lead.features | {"relevance": next(scores)}) for lead in rivals]
            best = ranked(scored, curves.reranking)
            rest = rankings[number][len(best) : effort.reranked]
            rankings[number] = [*best, *(Ranked(lead, min(own, best[-1].chance)) for lead, own in rest)]
    return [[replace(lead.hit, score=chance) for lead, chance in ranking] for ranking in rankings]


def _rivals(ranking: Sequence[Ranked], effort: Effort) -> list[Lead]:
    low, high = effort.doubt
    if not ranking or not low <= ranking[0].chance <= high:
        return []
    return [lead for lead, chance in ranking[: effort.reranked] if chance >= effort.rival * ranking[0].chance]
