"""Runs an ONNX text model in batches."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from .sessions import open_session, usable_cores
from .sharing import map_shared
from .tokenising import load_tokenizer

_BATCH_TOKENS = {"cpu": 512, "cuda": 8_192}  # a larger batch falls out of the processor's cache
_GPU_STEP = 16


class OnnxTextModel:
    """A text's outputs never depend on the rest of its batch, so both runners give the same verdicts.

    Texts are padded to a multiple of `step` tokens, and run with others of that width. A model that sees few
    texts, or costs much for each run, does better with a large step.
    """

    def __init__(
        self,
        onnx_path: Path,
        tokenizer_path: Path,
        max_tokens: int = 128,
        threads: int | None = None,
        device: str = "cpu",
        step: int = 4,
    ) -> None:
        self._tokenizer = load_tokenizer(tokenizer_path)
        self._session = open_session(onnx_path, device=device)
        self._input_names = [entry.name for entry in self._session.get_inputs()]
        self._max_tokens, self._batch_tokens = max_tokens, _BATCH_TOKENS[device]
        self._step = step if device == "cpu" else _GPU_STEP
        self._threads = (threads or usable_cores()) if device == "cpu" else 1

    def run(self, texts: Sequence[str] | Sequence[tuple[str, str]]) -> NDArray[np.float32]:
        """One row of outputs for each text, or pair of texts."""
        if not texts:
            width = self._session.get_outputs()[0].shape[-1]
            return np.zeros((0, width if isinstance(width, int) else 1), np.float32)
        encodings = self._tokenizer.encode(texts, self._max_tokens)
        batches = self._batches(encodings)
        inputs = [self._inputs([encodings[position] for position in batch]) for batch in batches]
        # A thread runs a whole batch. Threads that split one spin as they wait for each other.
        outputs = np.concatenate(map_shared(self._forward, inputs, self._threads))
        return outputs[np.argsort(np.concatenate(batches))]

    def _batches(self, encodings: list[Encoding]) -> list[list[int]]:
        """The widest first, so that the threads end together."""
        by_width: dict[int, list[int]] = defaultdict(list)
        for position, encoding in enumerate(encodings):
            by_width[self._width(encoding)].append(position)
        batches = []
        for width, positions in sorted(by_width.items(), reverse=True):
            count = min(len(positions), -(-len(positions) * width // self._batch_tokens))
            batches += [positions[number::count] for number in range(count)]
        return batches

    def _width(self, encoding: Encoding) -> int:
        """It follows from the text's own length, never from the longest of its batch."""
        return min(self._max_tokens, max(1, -(-len(encoding) // self._step)) * self._step)

    def _inputs(self, encodings: list[Encoding]) -> dict[str, NDArray[np.int64]]:
        ids, mask, types = np.zeros((3, len(encodings), self._width(encodings[0])), np.int64)
        for row, encoding in enumerate(encodings):
            length = len(encoding)
            ids[row, :length], mask[row, :length], types[row, :length] = encoding.ids, 1, encoding.type_ids
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": types}
        return {name: inputs[name] for name in self._input_names}

    def _forward(self, inputs: dict[str, NDArray[np.int64]]) -> NDArray[np.float32]:
        output: NDArray[np.float32] = self._session.run(None, inputs)[0]
        return output
