"""Reads a post against the fact-checks near it, and measures how far it says what each one checked."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...evidence.retrieval import Hit
from ...evidence.words import terms
from ...models.entailment import Inference
from ...models.sentences import split_sentences
from ...schemas import Claim, Label
from ...schemas.matches import Comparison
from . import wording
from .claim_diff import diff
from .finding import Case
from .gist import cased_like, gist, headline, news_dates
from .likeness import article_of, share
from .logistic import Features
from .pair import Pair
from .period_diff import CHANGES
from .ranking import relevance_pair
from .statements import day_of, words_of
from .tools import Tools

_CANDIDATES = 3
_LEAST_NEARNESS = 0.9  # the cosine, plus the share of the checked claim's words that the post has
_LEAST_RELEVANCE = -1.0  # the cross-encoder's logit
_SOME_CONTRADICTION = 0.1
_MOST = 0.75  # of the words of a title that asks whether the claim is true
_SURE = 0.95  # an entailment after which no other reading is tried


@dataclass
class Reading:
    pair: Pair
    label: Label  # what the rating decides
    cosine: float
    diff: tuple[Comparison, ...]
    features: Features = field(default_factory=dict)

    @property
    def differences(self) -> list[Comparison]:
        return [comparison for comparison in self.diff if not comparison.agrees]

    @property
    def gist(self) -> str:
        checked = self.pair.checked
        dates = [] if CHANGES.search(checked.text) else news_dates(checked)
        # A first name that the title keeps may be all that tells two relatives apart.
        return gist(checked, self.pair.post.words | words_of(self.pair.fact_check.title), dates)


class MatchReader:
    def __init__(self, tools: Tools) -> None:
        self._tools = tools

    def compare(self, cases: Sequence[Case]) -> list[list[Reading]]:
        """The claim diffs, which need no large model."""
        near = [
            (number, case.claim, hit)
            for number, case in enumerate(cases)
            for hit in [hit for hit in case.fact_checks if _is_near(case.claim, hit)][:_CANDIDATES]
        ]
        readings: list[list[Reading]] = [[] for _ in cases]
        texts = []
        for _, claim, hit in near:
            check = hit.entry.evidence
            day = day_of(check.claim_date or check.date)
            checked = wording.checked(check.text, day)
            whole = claim.context if claim.context and _speaks_for_its_post(claim, hit) else claim.text
            texts += [(_worded(text, checked, claim), claim.day) for text in (claim.text, whole)]
            texts.append((checked, day))
        statements = iter(self._tools.statement_reader.read(texts) if texts else ())
        for number, claim, hit in near:
            check = hit.entry.evidence
            pair = Pair(claim, next(statements), next(statements), next(statements), check)
            label = self._tools.ratings.label(check.rating or "")
            readings[number].append(Reading(pair, label, hit.cosine, diff(pair)))
        return readings

    def weigh(self, readings: Sequence[Reading]) -> None:
        """Gives features to those that may be the same claim."""
        if not readings:
            return
        pairs = [relevance_pair(reading.pair.post.text, reading.pair.fact_check) for reading in readings]
        scored = zip(readings, self._tools.reranker.score(pairs), strict=True)
        for reading, relevance in scored:
            if relevance >= _LEAST_RELEVANCE:
                reading.features = _features(reading, relevance, *self._inferences(reading))

    def _inferences(self, reading: Reading) -> tuple[Inference, float]:
        """To be false a post must say all that was found false: the claim, or its short form in the title."""
        pair, infer = reading.pair, self._tools.entailment.infer
        [inference] = infer([(pair.post.text, reading.gist)])
        if inference.entailment < _SURE and pair.said != pair.post:
            [alone] = infer([(pair.said.text, reading.gist)])
            inference = inference._replace(entailment=max(inference.entailment, alone.entailment))
        title = headline(pair.fact_check.title, pair.checked.text)
        if inference.entailment >= _SURE or not title:
            return inference, 0.0
        by_title = infer([(pair.post.text, title)])[0].entailment
        if by_title < 0.5:
            return inference, 0.0
        # A title may be the correction, so it must follow from the claim. A question need only fit it.
        [fit] = infer([(pair.checked.text, title)])
        asks_it = pair.fact_check.title.endswith("?") and fit.contradiction <= _SOME_CONTRADICTION
        return inference, by_title if asks_it or fit.entailment >= 0.5 else 0.0


def _worded(text: str, checked: str, claim: Claim) -> str:
    return wording.claimed(cased_like(wording.searchable(text), checked), claim.day)


def _is_near(claim: Claim, hit: Hit) -> bool:
    article, words = article_of(hit.entry.evidence), frozenset(terms(claim.text))
    return hit.cosine + max(share(article.claim, words), share(article.title, words)) >= _LEAST_NEARNESS


def _speaks_for_its_post(claim: Claim, hit: Hit) -> bool:
    """Only the sentence with most of the checked claim may lean on the others, which go unaccused."""
    context, checked = claim.context or "", article_of(hit.entry.evidence).claim
    shares = [share(checked, frozenset(terms(context[start:end]))) for start, end in split_sentences(context)]
    return share(checked, frozenset(terms(claim.text))) >= max(shares, default=0)


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-3), 1 - 1e-3)
    return math.log(probability / (1 - probability))


def _features(reading: Reading, relevance: float, inference: Inference, by_title: float) -> Features:
    """None without grounds: likeness alone would also fit a post that has only the true half of a claim."""
    pair, entailment = reading.pair, max(inference.entailment, by_title)
    article, title = article_of(pair.fact_check), pair.fact_check.title
    of_title = share(article.title, frozenset(terms(pair.post.text)))
    of_sentence = share(frozenset(terms(pair.said.text)), article.anywhere)
    answers_the_title = (
        title.endswith("?") and headline(title, "") and of_title >= _MOST and of_sentence >= 0.5
    )
    if inference.contradiction > _SOME_CONTRADICTION or not (entailment >= 0.5 or answers_the_title):
        return {}
    return {"contradiction": _log_odds(inference.contradiction), "relevance": relevance}
