"""Scores sentences with the model in one folder."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...schemas import SetupError
from ...text.normalise import normalise
from ..heads import bundled_heads
from .manifest import Head, Member, Style, Thresholds, read_manifest

STYLE_FILE = "style.onnx"
_STYLE_BATCH = 16  # a liquid cell holds 26,000 synapses a sentence, and more would leave the cache

_Logits = Callable[[Sequence[str]], NDArray[np.float32]]


class Detector:
    """`threshold` gives the best F1. `cascade_threshold` is the filter's, and errs towards keeping."""

    def __init__(self, folder: Path, threads: int | None = None, device: str = "cpu") -> None:
        manifest = read_manifest(folder)
        self.folder = folder
        self.task = manifest.task
        self.method = manifest.method
        self.threshold = manifest.threshold
        self.cascade_threshold = manifest.cascade_threshold
        self._languages = manifest.languages or {}
        self._members: list[_Logits]
        try:
            if isinstance(manifest.network, Head):
                heads = bundled_heads(manifest.network.head_of, threads, device)
                self._members = [partial(heads.logits, self.task)]
            elif isinstance(manifest.network, Style):
                self._members = [_style_network(folder, manifest.network)]
            else:
                self._members = [_transformer(folder, each, threads, device) for each in manifest.network]
        except SetupError:
            raise
        except Exception as error:  # onnxruntime and tokenizers raise plain exceptions
            raise SetupError(
                f"The model in {folder} cannot be loaded: {error}\nTrain it again, or reinstall claimstream."
            ) from error

    def thresholds_in(self, lang: str | None) -> Thresholds:
        general = Thresholds(threshold=self.threshold, cascade_threshold=self.cascade_threshold)
        return self._languages.get(lang or "", general)

    def scores(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """For each text, the probability of a claim (or of subjectivity): the mean over an ensemble."""
        cleaned = [normalise(text) for text in texts]
        worded = [position for position, text in enumerate(cleaned) if any(map(str.isalnum, text))]
        scores = np.zeros(len(cleaned))
        if worded:
            logits = np.array([member([cleaned[i] for i in worded])[:, 0] for member in self._members], float)
            scores[worded] = (0.5 + 0.5 * np.tanh(logits / 2)).mean(axis=0)  # a sigmoid that cannot overflow
        return scores


def _transformer(folder: Path, member: Member, threads: int | None, device: str) -> _Logits:
    from ..runtime import OnnxTextModel

    graph, tokenizer = folder / f"{member.name}.onnx", folder / f"{member.name}.tokenizer.json"
    return OnnxTextModel(graph, tokenizer, member.max_tokens, threads, device).run


def _style_network(folder: Path, style: Style) -> _Logits:
    from ..sessions import on_the_processor
    from .features import sentence_features
    from .phrases import Phrases
    from .vectors import saved_vectors, spacy_vectors

    session = on_the_processor(folder / STYLE_FILE)
    vectors = saved_vectors(folder) if style.own_vectors else spacy_vectors()
    phrases = Phrases.load(folder) if style.phrases else None

    def logits(texts: Sequence[str]) -> NDArray[np.float32]:
        features = sentence_features(texts, vectors, style=style.style_features)
        batches = (features[start : start + _STYLE_BATCH] for start in range(0, len(texts), _STYLE_BATCH))
        outputs = np.concatenate([session.run(None, {"features": batch})[0] for batch in batches])
        return phrases.corrected(outputs, texts) if phrases else outputs

    return logits
