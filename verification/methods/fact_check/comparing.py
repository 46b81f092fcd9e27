"""Reads a post against the fact-checks near it, and measures how far it says what each one checked."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import NamedTuple

from ....claims import wording
from ....claims.checked_wording import cased_like, gist, headline, news_dates
from ....claims.diff import diff, differs_but_for_names
from ....claims.pair import Pair
from ....claims.periods import CHANGES
from ....claims.statements import day_of, words_of
from ....evidence.retrieval import Hit
from ....schemas import Claim, Label
from ....schemas.matches import Comparison
from ....text.sentences import split_sentences
from ....text.words import terms
from ...dependencies import Dependencies
from ...finding import Case
from ...logistic import Features
from ...ranking import relevance_pair
from ...ranking_features import article_of, share

RELATED_COSINE = 0.62  # from which a fact-check that decides nothing is worth explaining
_CANDIDATES = 3
_LEAST_NEARNESS = 0.9
_LEAST_POST_NEARNESS = 0.98  # on train tweets, nothing less near was the same claim
_LEAST_RELEVANCE = -1.0  # the cross-encoder's logit
_SOME_CONTRADICTION = 0.1
_MOST = 0.75  # of the words of a title that asks whether the claim is true


@dataclass
class ComparedCheck:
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


class _Near(NamedTuple):
    case: int
    claim: Claim
    hit: Hit
    texts: list[tuple[str, date | None]]  # the sentence, its post and the checked claim


class MatchReader:
    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies

    def compare(self, cases: Sequence[Case]) -> list[list[ComparedCheck]]:
        """The claim diffs, which need no large model. One that is neither near nor the same is left out."""
        near = [
            _Near(number, case.claim, hit, _dated_texts(case.claim, hit))
            for number, case in enumerate(cases)
            for hit in [hit for hit in case.fact_checks if _is_near(case.claim, hit)][:_CANDIDATES]
        ]
        near = [each for each in near if each.hit.cosine >= RELATED_COSINE or _may_be_the_same(each)]
        far = [each for each in near if each.hit.cosine < RELATED_COSINE]
        differing = map(differs_but_for_names, self._pairs(far, with_names=False))
        near = [each for each in near if each.hit.cosine >= RELATED_COSINE or not next(differing)]
        readings: list[list[ComparedCheck]] = [[] for _ in cases]
        for each, pair in zip(near, self._pairs(near, with_names=True), strict=True):
            label = self._dependencies.ratings.label(pair.fact_check.rating or "")
            readings[each.case].append(ComparedCheck(pair, label, each.hit.cosine, diff(pair)))
        return readings

    def _pairs(self, near: Sequence[_Near], *, with_names: bool) -> list[Pair]:
        if not near:
            return []
        texts = [text for each in near for text in each.texts]
        read = iter(self._dependencies.statement_reader.read(texts, with_names=with_names))
        return [
            Pair(each.claim, next(read), next(read), next(read), each.hit.entry.evidence) for each in near
        ]

    def weigh(
        self, readings: Sequence[ComparedCheck], is_enough: Callable[[Features], bool] = lambda _: True
    ) -> None:
        """Gives features to those that may be the same claim. Entailment is asked only if it can matter."""
        if not readings:
            return
        pairs = [relevance_pair(reading.pair.post.text, reading.pair.fact_check) for reading in readings]
        hopeful = [
            (reading, relevance)
            for reading, relevance in zip(readings, self._dependencies.reranker.score(pairs), strict=True)
            if relevance >= _LEAST_RELEVANCE and is_enough(_features(relevance, contradiction=0))
        ]
        if not hopeful:
            return
        inferences = self._dependencies.entailment.infer(
            [(each.pair.post.text, each.gist) for each, _ in hopeful]
        )
        for (reading, relevance), inference in zip(hopeful, inferences, strict=True):
            features = _features(relevance, inference.contradiction)
            may_be = inference.contradiction <= _SOME_CONTRADICTION and is_enough(features)
            if may_be and (inference.entailment >= 0.5 or self._has_other_grounds(reading)):
                reading.features = features

    def _has_other_grounds(self, reading: ComparedCheck) -> bool:
        """To be false a post must say all that was found false: the claim, or its short form in the title.

        Likeness alone would also fit a post that has only the true half of a claim.
        """
        pair, infer = reading.pair, self._dependencies.entailment.infer
        if _answers_the_title(pair):
            return True
        if pair.said != pair.post and infer([(pair.said.text, reading.gist)])[0].entailment >= 0.5:
            return True
        title = headline(pair.fact_check.title, pair.checked.text)
        if not title or infer([(pair.post.text, title)])[0].entailment < 0.5:
            return False
        # A title may be the correction, so it must follow from the claim. A question need only fit it.
        [fit] = infer([(pair.checked.text, title)])
        asks_it = pair.fact_check.title.endswith("?") and fit.contradiction <= _SOME_CONTRADICTION
        return asks_it or fit.entailment >= 0.5


def _dated_texts(claim: Claim, hit: Hit) -> list[tuple[str, date | None]]:
    check = hit.entry.evidence
    day = day_of(check.claim_date or check.date)
    checked = wording.checked(check.text, day)
    whole = claim.context if claim.context and _speaks_for_its_post(claim, hit) else claim.text
    return [*((_worded(text, checked, claim), claim.day) for text in (claim.text, whole)), (checked, day)]


def _worded(text: str, checked: str, claim: Claim) -> str:
    return wording.claimed(cased_like(wording.searchable(text), checked), claim.day)


def _is_near(claim: Claim, hit: Hit) -> bool:
    return _nearness(claim.text, hit) >= _LEAST_NEARNESS


def _may_be_the_same(near: _Near) -> bool:
    _, (post, _), _ = near.texts
    return _nearness(post, near.hit) >= _LEAST_POST_NEARNESS


def _nearness(text: str, hit: Hit) -> float:
    """The cosine, plus the share of the checked claim's words that the text has."""
    article, words = article_of(hit.entry.evidence), frozenset(terms(text))
    return hit.cosine + max(share(article.claim, words), share(article.title, words))


def _speaks_for_its_post(claim: Claim, hit: Hit) -> bool:
    """Only the sentence with most of the checked claim may lean on the others, which go unaccused."""
    context, checked = claim.context or "", article_of(hit.entry.evidence).claim
    shares = [share(checked, frozenset(terms(context[start:end]))) for start, end in split_sentences(context)]
    return share(checked, frozenset(terms(claim.text))) >= max(shares, default=0)


def _log_odds(probability: float) -> float:
    probability = min(max(probability, 1e-3), 1 - 1e-3)
    return math.log(probability / (1 - probability))


def _features(relevance: float, contradiction: float) -> Features:
    return {"contradiction": _log_odds(contradiction), "relevance": relevance}


def _answers_the_title(pair: Pair) -> bool:
    article, title = article_of(pair.fact_check), pair.fact_check.title
    if not (title.endswith("?") and headline(title, "")):
        return False
    of_title = share(article.title, frozenset(terms(pair.post.text)))
    return of_title >= _MOST and share(frozenset(terms(pair.said.text)), article.anywhere) >= 0.5
