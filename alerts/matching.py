"""Whether a verdict meets a rule."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..schemas import Label, Verdict
from ..schemas.alerts import Rule
from ..store.search import Search, stance_of
from ..text.folding import folded
from .keywords import has_keyword
from .records import Dependencies

TOPIC_THRESHOLD = 0.35  # the best F1 in benchmarks/topics/threshold.py


class RuleMatcher:
    """Encodes each text once, however many rules ask about it."""

    def __init__(self, dependencies: Dependencies) -> None:
        self._dependencies = dependencies
        self._vectors: dict[str, NDArray[np.float32]] = {}

    @property
    def encoded(self) -> int:
        return len(self._vectors)

    def on_topic(self, rule: Rule, verdicts: Sequence[Verdict]) -> list[Verdict]:
        if not rule.topics or not verdicts:
            return list(verdicts)
        texts = dict.fromkeys([*rule.topics, *(verdict.text for verdict in verdicts)])
        if new := [text for text in texts if text not in self._vectors]:
            self._vectors.update(zip(new, self._dependencies.encoder.encode(new), strict=True))
        topics = np.stack([self._vectors[topic] for topic in rule.topics])
        least = TOPIC_THRESHOLD if rule.topic_threshold is None else rule.topic_threshold
        return [verdict for verdict in verdicts if (topics @ self._vectors[verdict.text]).max() >= least]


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
