"""Whether a verdict meets a rule."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from ..schemas import Verdict
from ..schemas.alerts import Rule
from .records import Dependencies

TOPIC_THRESHOLD = 0.35  # the best F1 in benchmarks/topics/threshold.py
_UNSPACED = re.compile("[\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff]")  # scripts with no gaps between words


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
    is_sure = verdict.review is not None or verdict.confidence >= (rule.min_confidence or 0)
    return (
        verdict.verdict in rule.verdicts
        and is_sure
        and _is_among(rule.sources, verdict.source)
        and _is_among(rule.speakers, verdict.speaker, verdict.author, verdict.author_id)
        and (not rule.keywords or _pattern(rule.keywords).search(_folded(verdict.text)) is not None)
    )


def _is_among(wanted: Sequence[str], *names: str | None) -> bool:
    found = {_folded(name).lstrip("@") for name in names if name} if wanted else set()
    return not wanted or any(_folded(each).lstrip("@") in found for each in wanted)


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.replace("’", "'")).casefold()
    return " ".join("".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf")).split())


@lru_cache(maxsize=512)
def _pattern(keywords: tuple[str, ...]) -> re.Pattern[str]:
    def one(keyword: str) -> str:
        words = re.escape(_folded(keyword.rstrip("*")))
        if _UNSPACED.search(keyword):
            return words
        return rf"(?<!\w){words}" + ("" if keyword.endswith("*") else r"(?!\w)")

    return re.compile("|".join(map(one, keywords)))
