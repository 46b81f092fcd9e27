"""How a filter treats whole posts, which the cascade scores a sentence at a time."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from .corpus import Corpus
from .teaching import sentences

Scorer = Callable[[Sequence[str]], NDArray[np.float64]]

# Both lie before the rows that are trained on.
REPORTING_ROWS = (0, 10_000)
TUNING_ROWS = (20_000, 30_000)


def post_scores(scorer: Scorer, posts: Sequence[str], lang: str = "en") -> NDArray[np.float64]:
    """The score of each post's highest sentence."""
    split = [sentences([post], lang) for post in posts]
    scores = iter(scorer([sentence for post in split for sentence in post]))
    return np.array([max((next(scores) for _ in post), default=0.0) for post in split])


def chatter_scores(scorer: Scorer, corpus: Corpus, rows: tuple[int, int]) -> NDArray[np.float64]:
    """Of as many photo captions as other tweets, so that the easy captions count for half."""
    others = corpus.chatter(captions=False, start=rows[0], stop=rows[1])
    captions = corpus.chatter(captions=True, start=rows[0], stop=rows[1])[: len(others)]
    return post_scores(scorer, others + captions)
