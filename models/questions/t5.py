"""Writes text with T5, greedily, from openings that the caller chooses."""

import json
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from ..sessions import open_session, usable_cores
from . import T5_DECODER, T5_ENCODER

_MOST_PROMPT_TOKENS = 192
_MOST_TOKENS = 36
_NO_REPEAT = 3  # tokens in a row; a small model loops without this


class _Shape(NamedTuple):
    num_decoder_layers: int
    num_heads: int
    d_kv: int
    relative_attention_num_buckets: int
    relative_attention_max_distance: int
    decoder_start_token_id: int
    eos_token_id: int


class T5:
    def __init__(self, threads: int | None = None) -> None:
        folder, threads = T5_ENCODER.prepare(), threads or usable_cores()
        self._encoder = open_session(folder / "model.onnx", threads)
        self._decoder = open_session(T5_DECODER.prepare() / "model.onnx", threads)
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MOST_PROMPT_TOKENS)
        self._tokenizer.encode_special_tokens = True
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self._shape = _Shape(*(config[name] for name in _Shape._fields))

    def write(self, prompt: str, openings: Sequence[str] = ("",), avoid: Sequence[str] = ()) -> list[str]:
        """A text for each opening, which starts with it and spells none of the words in `avoid`."""
        shape = self._shape
        ids = np.array(self._tokenizer.encode(prompt).ids)
        places = np.arange(len(ids))
        buckets = self._buckets(places[None] - places[:, None], both_ways=True)
        [memory] = self._encoder.run(None, {"ids": ids, "buckets": buckets})
        forced, banned = [self._ids(text) for text in openings], [self._ids(word) for word in avoid]
        written = [[shape.decoder_start_token_id] for _ in openings]
        past = np.zeros((2 * shape.num_decoder_layers, len(written), shape.num_heads, 0, shape.d_kv), "f")
        going = list(range(len(written)))
        for step in range(_MOST_TOKENS):
            inputs = {
                "ids": np.array([written[row][-1:] for row in going]),
                "buckets": self._buckets(np.arange(-step, 1)[None], both_ways=False),
                "memory": memory,
                "past": past,
            }
            logits, past = self._decoder.run(None, inputs)
            for row, scores in zip(going, logits[:, 0], strict=True):
                is_forced = step < len(forced[row])
                written[row].append(forced[row][step] if is_forced else _best(scores, written[row], banned))
            goes_on = [written[row][-1] != shape.eos_token_id for row in going]
            going, past = np.compress(goes_on, going).tolist(), past[:, goes_on]
            if not going:
                break
        return [self._tokenizer.decode(tokens).strip() for tokens in written]

    def _ids(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False).ids) if text else []

    def _buckets(self, offsets: NDArray[np.int64], *, both_ways: bool) -> NDArray[np.int64]:
        """T5's relative positions: exact when near, and logarithmic when far."""
        count = self._shape.relative_attention_num_buckets // (2 if both_ways else 1)
        distance, exact = np.abs(offsets), count // 2
        reach = math.log(self._shape.relative_attention_max_distance / exact)
        far = exact + (np.log(np.maximum(distance, 1) / exact) / reach * (count - exact)).astype(np.int64)
        buckets = np.where(distance < exact, distance, np.minimum(far, count - 1)) + count * (offsets > 0)
        return np.asarray(buckets, np.int64)


def _best(scores: NDArray[np.float32], written: list[int], banned: Sequence[list[int]]) -> int:
    runs = [written[start : start + _NO_REPEAT] for start in range(len(written) - _NO_REPEAT + 1)]
    for *lead, last in filter(None, [*banned, *runs]):
        if written[len(written) - len(lead) :] == lead:
            scores[last] = -np.inf
    return int(scores.argmax())
