"""How many words, and how rare ones, a text shares with each of many others."""

from collections.abc import Collection, Sequence

import numpy as np

from ..text.words import terms

# Among fewer texts an overlap is less often chance, and common words cannot be told from rare ones.
_MANY_TEXTS = 33_000


class WordOverlap:
    def __init__(self, texts: Sequence[str], earlier: "WordOverlap | None" = None) -> None:
        """Texts that `earlier` has are not analysed again."""
        self._numbers: dict[str, int] = dict(earlier._numbers) if earlier else {}
        analysed = earlier._analysed if earlier else {}
        self._words = [analysed.get(text) or self._numbered(text) for text in texts]
        self._analysed: dict[str, tuple[int, ...]] = dict(zip(texts, self._words, strict=True))

        words = np.fromiter((word for each in self._words for word in each), np.int64)
        rows = np.repeat(np.arange(len(texts)), [len(each) for each in self._words])
        counts = np.bincount(words, minlength=len(self._numbers))
        self._holders = rows[np.argsort(words, kind="stable")]
        self._starts = [0, *counts.cumsum().tolist()]
        total = max(len(texts), _MANY_TEXTS) + 1
        self._rarity = np.log(total / (counts + 0.5))
        self._unknown_rarity = float(np.log(total / 0.5))
        for_fewness = np.log(total) / np.log(len(texts) + 2)
        self._scales = (
            for_fewness * np.maximum(np.bincount(rows, self._rarity[words], len(texts)), 1) ** -0.25
        )

    def shared(self, words: Collection[str], row: int) -> int:
        return len({self._numbers.get(word) for word in words}.intersection(self._words[row]))

    def greatest(self, words: Collection[str]) -> float:
        """The rarity of the words shared with one text, less so if either text has many others."""
        known = sorted(self._numbers[word] for word in words if word in self._numbers)
        if not known:
            return 0.0
        holders = [self._holders[self._starts[word] : self._starts[word + 1]] for word in known]
        rows, rarity = np.concatenate(holders), self._rarity[known]
        sums = np.bincount(rows, np.repeat(rarity, [len(each) for each in holders]))
        own = rarity.sum() + self._unknown_rarity * (len(words) - len(known))
        return float((sums[rows] * self._scales[rows]).max(initial=0) * own**-0.25)

    def _numbered(self, text: str) -> tuple[int, ...]:
        return tuple({self._numbers.setdefault(word, len(self._numbers)) for word in terms(text)})
