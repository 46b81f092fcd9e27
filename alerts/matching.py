"""Whether a verdict meets a rule."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..schemas import Label, Verdict
from ..schemas.alerts import Rule
from ..store.search import Search, stance_of
from ..text.folding import folded
from ..text.languages import ENGLISH
from .keywords import has_keyword
from .records import Dependencies

TOPIC_THRESHOLD = 0.35  # the best F1 in benchmarks/topics/threshold.py


class RuleMatcher:
    """Encodes each text once, however many rules ask about it."""

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies
        self._vectors: dict[tuple[bool, str], NDArray[np.float32]] = {}

    @property
    def encoded(self) -> int:
        return len(self._vectors)

    def on_topic(self, rule: Rule, verdicts: Sequence[Verdict]) -> list[Verdict]:
        if not rule.topics:
            return list(verdicts)
        least = TOPIC_THRESHOLD if rule.topic_threshold is None else rule.topic_threshold
        passing = set[str]()
        for is_english in (True, False):
            if some := [each for each in verdicts if (each.lang == ENGLISH) == is_english]:
                topics = self._encode(rule.topics, is_english)
                cosines = (self._encode([each.text for each in some], is_english) @ topics.T).max(axis=1)
                passing |= {each.id for each, cosine in zip(some, cosines, strict=True) if cosine >= least}
        return [each for each in verdicts if each.id in passing]

    def _encode(self, texts: Sequence[str], is_english: bool) -> NDArray[np.float32]:
        if new := [text for text in dict.fromkeys(texts) if (is_english, text) not in self._vectors]:
            encoder = self._dependencies.encoder if is_english else self._dependencies.multilingual_encoder
            self._vectors.update(zip([(is_english, text) for text in new], encoder.encode(new), strict=True))
        return np.stack([self._vectors[is_english, text] for text in texts])


def fits(rule: Rule, verdict: Verdict) -> bool:
    """Every condition but the topic and the surge, which cost more."""
    review = verdict.review
    if review and (review.awaits_sign_off or review.about == "post"):
        return False
    return (
        verdict.verdict in rule.verdicts
        and (review is not None or verdict.confidence >= (rule.min_confidence or 0))
        and _has_stance(rule, verdict)
        and rule.already_checked in (None, verdict.already_checked)
        and (not rule.languages or verdict.lang in rule.languages)
        and _is_among(rule.sources, verdict.source)
        and _is_among(rule.speakers, verdict.speaker, verdict.author, verdict.author_id)
        and (not rule.keywords or _has_keyword(rule.keywords, verdict))
    )


def search_for(rule: Rule) -> Search:
    """It finds all that fit, and some others."""
    always_accuses = all(_accuses(rule, label) for label in rule.verdicts)
    return Search(
        labels=rule.verdicts,
        stances=rule.stances or (("asserts",) if always_accuses else ()),
        already_checked=rule.already_checked,
        languages=rule.languages,
    )


def _accuses(rule: Rule, label: Label) -> bool:
    """Whether the alert would name the post's author as spreading something."""
    return label in ("refuted", "disputed") or rule.surge is not None


def _has_stance(rule: Rule, verdict: Verdict) -> bool:
    if rule.stances:
        return stance_of(verdict) in rule.stances
    return stance_of(verdict) == "asserts" or not _accuses(rule, verdict.verdict)


def _has_keyword(keywords: tuple[str, ...], verdict: Verdict) -> bool:
    return any(has_keyword(keywords, text, verdict.lang) for text in (verdict.text, verdict.resolved) if text)


def _is_among(wanted: Sequence[str], *names: str | None) -> bool:
    found = {folded(name).lstrip("@") for name in names if name} if wanted else set()
    return not wanted or any(folded(each).lstrip("@") in found for each in wanted)
