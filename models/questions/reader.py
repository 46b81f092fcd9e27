"""Finds the words of a text that answer a question, if any do."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ..runtime import OnnxTextModel
from . import READER

MOST_TOKENS = 192  # the graph pads its output to this
_LONGEST_ANSWER = 16


class Answers(NamedTuple):
    offsets: NDArray[np.int64]  # of each token in the text
    chances: NDArray[np.float64]  # by first and last token; what is left is the chance of no answer

    def chance_of(self, start: int, end: int) -> float:
        """That the answer takes in some of these characters."""
        return float(self.chances[np.ix_(self.offsets[:, 0] < end, self.offsets[:, 1] > start)].sum())


class Reader:
    def __init__(self, threads: int | None = None, device: str = "cpu") -> None:
        folder = READER.prepare()
        self._model = OnnxTextModel(
            folder / "model.onnx", folder / "tokenizer.json", MOST_TOKENS, threads, device
        )
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(MOST_TOKENS)
        self._tokenizer.encode_special_tokens = True

    def read(self, pairs: Sequence[tuple[str, str]]) -> list[Answers]:
        """For each question and text, how likely each stretch of the text is to be the answer."""
        answers = []
        for (question, text), logits in zip(pairs, self._model.run(pairs), strict=True):
            encoding = self._tokenizer.encode(question, text)
            tokens = [place for place, part in enumerate(encoding.sequence_ids) if part == 1]
            starts, ends = logits.astype(np.float64)
            length = np.subtract.outer(tokens, tokens).T
            allowed = (length >= 0) & (length < _LONGEST_ANSWER)
            odds = np.exp(np.add.outer(starts[tokens], ends[tokens])) * allowed
            no_answer = np.exp(starts[0] + ends[0])
            offsets = np.array([encoding.offsets[place] for place in tokens], np.int64).reshape(-1, 2)
            answers.append(Answers(offsets, odds / (odds.sum() + no_answer)))
        return answers
