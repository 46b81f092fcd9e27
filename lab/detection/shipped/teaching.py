"""A teacher's scores for unlabelled text, kept on disk because they are slow to make."""

import json
from collections.abc import Sequence
from pathlib import Path

from ....models.detection import Detector
from ....text.normalise import normalise
from ....text.sentences import split_sentences
from ...progress import track
from .corpus import Corpus

Lesson = tuple[str, float]
"""A text, and the probability that a model should give it."""

# A fact of little weight ranks between no claim and a check-worthy one.
DEBATE_TARGETS = {0: 0.0, 1: 0.15, 2: 1.0}
_TEXTS_A_SAVE = 1_000


def sentences(posts: Sequence[str], lang: str = "en") -> list[str]:
    """Posts as the cascade scores them: a sentence at a time."""
    split = (post[start:end] for post in posts for start, end in split_sentences(post, lang))
    return [sentence for sentence in split if any(map(str.isalpha, normalise(sentence)))]


def unzipped(lessons: Sequence[Lesson]) -> tuple[list[str], list[float]]:
    return [text for text, _ in lessons], [target for _, target in lessons]


def debate_lessons(corpus: Corpus) -> list[Lesson]:
    # The three-way set has the CheckThat! 2024 sentences under the same ids, with finer labels.
    finer = {row["id"]: row["label"] for row in corpus.rows("detect/claimbuster_3way/train")}
    return [(row["text"], DEBATE_TARGETS[finer[row["id"]]]) for row in corpus.training("ct24_checkworthy")]


def taught(teacher: Detector, texts: Sequence[str], kept: Path) -> list[Lesson]:
    known: dict[str, float] = json.loads(kept.read_text()) if kept.exists() else {}
    new = sorted(set(texts) - set(known), key=lambda text: (len(text), text))
    for start in track(range(0, len(new), _TEXTS_A_SAVE), "Labelling, in thousands"):
        batch = new[start : start + _TEXTS_A_SAVE]
        known.update(zip(batch, teacher.scores(batch).round(4).tolist(), strict=True))
        kept.with_suffix(".partial").write_text(json.dumps(known))
        kept.with_suffix(".partial").replace(kept)
    return [(text, known[text]) for text in texts]
