"""A teacher's scores for unlabelled text, kept on disk because they are slow to make."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path

from ....models.detection import Detector
from ....models.detection.manifest import MANIFEST_FILE, Manifest, TaskName
from ....text.normalise import normalise
from ....text.sentences import split_sentences
from ...progress import track
from ..export import export_transformer
from ..network import Classifier
from ..saving import served, staged

Lesson = tuple[str, float]
"""A text, and the probability that a model should give it."""

_TEXTS_A_SAVE = 1_000


def sentences(posts: Sequence[str]) -> list[str]:
    """Posts as the cascade scores them: a sentence at a time."""
    split = (post[start:end] for post in posts for start, end in split_sentences(post))
    return [sentence for sentence in split if any(map(str.isalpha, normalise(sentence)))]


def unzipped(lessons: Sequence[Lesson]) -> tuple[list[str], list[float]]:
    return [text for text, _ in lessons], [target for _, target in lessons]


def converted(task: TaskName, train: Callable[[], Classifier], folder: Path) -> Detector:
    """The teacher in int8, which labels twice as fast. It is trained only if `folder` lacks it."""
    if not (folder / MANIFEST_FILE).exists():
        with staged(folder) as stage:
            served(Manifest(task=task, method="teacher", network=[export_transformer(train(), stage)]), stage)
    return Detector(folder)


def taught(teacher: Detector, texts: Sequence[str], kept: Path) -> list[Lesson]:
    known: dict[str, float] = json.loads(kept.read_text()) if kept.exists() else {}
    new = sorted(set(texts) - set(known), key=lambda text: (len(text), text))
    for start in track(range(0, len(new), _TEXTS_A_SAVE), "Labelling, in thousands"):
        batch = new[start : start + _TEXTS_A_SAVE]
        known.update(zip(batch, teacher.scores(batch).round(4).tolist(), strict=True))
        kept.with_suffix(".partial").write_text(json.dumps(known))
        kept.with_suffix(".partial").replace(kept)
    return [(text, known[text]) for text in texts]
