"""How much a post resembles each fact-check that was found for it, by signals that need no model."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ..claims.statements import day_of
from ..evidence.index import Vectors, cosines
from ..evidence.retrieval import Hit
from ..schemas import Claim, Evidence
from ..text.languages import ENGLISH
from ..text.words import terms
from .logistic import Features

_RARE = 2  # a word that at most this many of the leads have tells them apart


class Search(NamedTuple):
    text: str
    vector: Vectors
    hits: Sequence[Hit]


class Lead(NamedTuple):
    hit: Hit
    features: Features


class Article(NamedTuple):
    """A fact-check's terms, by where they stand."""

    claim: frozenset[str]
    title: frozenset[str]
    anywhere: frozenset[str]
    pairs: frozenset[tuple[str, str]]


@lru_cache(maxsize=2_048)
def article_of(fact_check: Evidence) -> Article:
    fields = (fact_check.text, fact_check.title, fact_check.summary, fact_check.claimant)
    claim, title, *rest = each = [terms(field or "", fact_check.lang or ENGLISH) for field in fields]
    pairs = frozenset(pair for words in each for pair in pairwise(words))
    return Article(frozenset(claim), frozenset(title or claim), frozenset(claim).union(title, *rest), pairs)


def share(words: frozenset[str], among: frozenset[str]) -> float:
    return len(words & among) / len(words) if words else 0.0


def leads_of(claim: Claim, searches: Sequence[Search], most: int, least_cosine: float) -> list[Lead]:
    """The likeliest hits of these searches, of which the first is the sentence's own.

    No signal is a BM25 score as such, which would mean something else in an index of another size.
    """
    bm25_shares = []
    for search in searches:
        best = max((hit.bm25 for hit in search.hits), default=0.0) or 1.0
        bm25_shares.append({hit.entry.key: hit.bm25 / best for hit in search.hits})
    hits = {hit.entry.key: hit for search in reversed(searches) for hit in search.hits}
    entries = [hit.entry for hit in hits.values()]
    leads = []
    for (key, hit), *near in zip(
        hits.items(), *(cosines(entries, each.vector) for each in searches), strict=True
    ):
        if max(near) >= least_cosine:
            features = {"cosine": _mean(near), "bm25": _mean([each.get(key, 0) for each in bm25_shares])}
            leads.append(Lead(Hit(hit.entry, 0.0, near[0], hit.bm25), features))
    leads.sort(key=lambda lead: (-lead.features["cosine"] - lead.features["bm25"] / 2, lead.hit.entry.key))
    del leads[most:]
    articles = [article_of(lead.hit.entry.evidence) for lead in leads]
    counts = Counter(word for article in articles for word in article.anywhere)
    queries = [terms(search.text, claim.lang) for search in searches]
    speaker = frozenset(terms(claim.speaker or "", claim.lang))
    for lead, article in zip(leads, articles, strict=True):
        overlaps = [_overlap(query, article, counts) for query in queries]
        lead.features.update({name: _mean([each[name] for each in overlaps]) for name in overlaps[0]})
        lead.features.update(
            _recency(claim, lead.hit.entry.evidence), speaker=share(speaker, article.anywhere)
        )
    return leads


def _mean(values: Sequence[float]) -> float:
    return sum(values) / len(values)


def _overlap(query: Sequence[str], article: Article, counts: Counter[str]) -> Features:
    words = frozenset(query)
    shared = words & article.anywhere
    return {
        "of_claim": share(article.claim, words),
        "of_title": share(article.title, words),
        "of_post": share(words, article.anywhere),
        "words": math.log1p(len(shared)),
        "rare_words": math.log1p(sum(counts[word] <= _RARE for word in shared)),
        "word_pairs": math.log1p(len(article.pairs.intersection(pairwise(query)))),
    }


def _recency(claim: Claim, fact_check: Evidence) -> Features:
    """A check made at the time of the post counts for it. An old one loses nothing: rumours come back."""
    checked_on = day_of(fact_check.date)
    days = abs((checked_on - claim.day).days) if checked_on and claim.day else math.inf
    return {"same_weeks": math.exp(-days / 14), "same_year": math.exp(-days / 180)}
