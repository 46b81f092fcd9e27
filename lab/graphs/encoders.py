"""BERT and DeBERTa, spelt out for inference. They give the library's outputs with less work."""

import math
from typing import Any

import numpy as np
from onnx import TensorProto

from .sketch import Sketch

_FAR_BELOW = -1e30  # the attention score of padding


class Bert:
    _PROJECTIONS = ("query", "key", "value")
    _SCORE_TERMS = 1

    def __init__(self, sketch: Sketch, config: dict[str, Any], prefix: str = "") -> None:
        self._op, self._config, self._prefix = sketch, config, prefix
        self._heads = config["num_attention_heads"]
        self._head_size = config["hidden_size"] // self._heads
        self._ids = sketch.tokens("input_ids")
        self._present = sketch("Cast", sketch.tokens("attention_mask"), to=TensorProto.FLOAT)
        self._length = sketch("Shape", self._ids, start=1)

    def sum_of_tokens(self) -> str:
        """Mean pooling, but for a length that the encoder normalises away."""
        op = self._op
        weighted = op("MatMul", op("Unsqueeze", self._present, [1]), self._states(only_first=False))
        return op("Squeeze", weighted, [1])

    def heads(self) -> str:
        """One dense layer on the mean of the tokens."""
        count = self._op("ReduceSum", self._present, [1])
        return self._dense(self._op("Div", self.sum_of_tokens(), count), "classifier")

    def logits(self) -> str:
        first = self._op("Squeeze", self._states(only_first=True), [1])
        return self._dense(self._pooled(first), "classifier")

    def _pooled(self, first: str) -> str:
        return self._op("Tanh", self._dense(first, f"{self._prefix}pooler.dense"))

    def _embeddings(self) -> str:
        op = self._op
        words, places, types = (
            op.weight(f"{self._prefix}embeddings.{kind}_embeddings.weight")
            for kind in ("word", "position", "token_type")
        )
        typed = op("Add", op("Gather", words, self._ids), op("Gather", types, op.tokens("token_type_ids")))
        return op("Add", typed, op("Slice", places, [0], self._length))

    def _states(self, *, only_first: bool) -> str:
        op, layers = self._op, self._config["num_hidden_layers"]
        padding = op("Unsqueeze", op("Mul", op("Sub", 1.0, self._present), _FAR_BELOW), [1, 2])
        states = self._normed(self._embeddings(), f"{self._prefix}embeddings")
        for number in range(layers):
            layer = f"{self._prefix}encoder.layer.{number}"
            mixed = self._attention(states, f"{layer}.attention.self", padding)
            if only_first and number == layers - 1:  # a classifier reads no other token
                states, mixed = (op("Slice", each, [0], [1], [1]) for each in (states, mixed))
            states = self._added(states, mixed, f"{layer}.attention.output")
            widened = self._gelu(self._dense(states, f"{layer}.intermediate.dense"))
            states = self._added(states, widened, f"{layer}.output")
        return states

    def _attention(self, states: str, name: str, padding: str) -> str:
        op = self._op
        # One product serves all three, and the query's weights carry the scale of the scores.
        scale = 1 / math.sqrt(self._SCORE_TERMS * self._head_size)
        joined = []
        for kind in ("weight", "bias"):
            query, *others = (op.weight(f"{name}.{each}.{kind}") for each in self._PROJECTIONS)
            joined.append(op("Concat", op("Mul", query, scale), *others, axis=0))
        weight, bias = op("Transpose", joined[0]), joined[1]
        query, key, value = self._by_head(states, weight, bias)
        scores = op("Add", self._scores(query, key, weight, bias), padding)
        mixed = op("MatMul", op("Softmax", scores, axis=-1), value)
        return op("Reshape", op("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, -1])

    def _by_head(self, states: str, weight: str, bias: str) -> list[str]:
        op = self._op
        split = op("Reshape", op("Add", op("MatMul", states, weight), bias), [0, 0, -1, self._head_size])
        return op.several(3, "Split", op("Transpose", split, perm=[0, 2, 1, 3]), axis=1)

    def _scores(self, query: str, key: str, weight: str, bias: str) -> str:
        return self._op("FusedMatMul", query, key, transB=1, domain="com.microsoft")

    def _added(self, states: str, change: str, name: str) -> str:
        return self._normed(self._op("Add", self._dense(change, f"{name}.dense"), states), name)

    def _dense(self, states: str, name: str) -> str:
        op = self._op
        product = op("MatMul", states, op("Transpose", op.weight(f"{name}.weight")))
        return op("Add", product, op.weight(f"{name}.bias"))

    def _normed(self, states: str, name: str) -> str:
        weights = (self._op.weight(f"{name}.LayerNorm.{kind}") for kind in ("weight", "bias"))
        return self._op("LayerNormalization", states, *weights, epsilon=self._config["layer_norm_eps"])

    def _gelu(self, states: str) -> str:
        return self._op("Gelu", states, domain="com.microsoft")


class Deberta(Bert):
    """The library scores each token against all 512 relative positions, and then picks among them.

    Here it is scored against the distances that the text has, in an order that needs no picking.
    """

    _PROJECTIONS = ("query_proj", "key_proj", "value_proj")
    _SCORE_TERMS = 3

    def __init__(self, sketch: Sketch, config: dict[str, Any], max_tokens: int) -> None:
        super().__init__(sketch, config, "deberta.")
        op, length = sketch, self._length
        rows = self._rows(np.arange(1 - max_tokens, max_tokens + 1))
        table = self._normed(op.weight("deberta.encoder.rel_embeddings.weight"), "deberta.encoder")
        self._rising, self._falling = (op("Gather", table, each[None]) for each in rows)
        self._in_reach = op("Sub", [max_tokens], length), op("Add", [max_tokens], length)
        shorter = op("Sub", op("Mul", length, [2]), [1])
        first = op("Sub", length, [1])
        self._from_the_diagonal = first, op("Add", first, op("Mul", length, shorter))
        self._shorter_rows = op("Concat", [0, 0], length, shorter, axis=0)

    def _rows(self, distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Of the table of positions, for these distances and their opposites: logarithmic when far."""
        span = self._config["position_buckets"]
        exact, size = span // 2, np.maximum(np.abs(distances), 1)
        reach = math.log((self._config["max_position_embeddings"] - 1) / exact)
        far = np.ceil(np.log(size / exact) / reach * (exact - 1)) + exact
        buckets = (np.sign(distances) * np.where(size <= exact, size, far)).astype(int)
        return span + buckets, span - buckets

    def _embeddings(self) -> str:
        return self._op("Gather", self._op.weight("deberta.embeddings.word_embeddings.weight"), self._ids)

    def _pooled(self, first: str) -> str:
        return self._gelu(self._dense(first, "pooler.dense"))

    def _scores(self, query: str, key: str, weight: str, bias: str) -> str:
        op = self._op
        to_positions = self._by_distance(query, self._by_head(self._falling, weight, bias)[1])
        from_positions = self._by_distance(key, self._by_head(self._rising, weight, bias)[0])
        relative = op("Add", to_positions, op("Transpose", from_positions, perm=[0, 1, 3, 2]))
        return op("Add", super()._scores(query, key, weight, bias), relative)

    def _by_distance(self, tokens: str, positions: str) -> str:
        """Reading a matrix with rows one shorter moves each row a step to the right."""
        op = self._op
        near = op("Slice", positions, *self._in_reach, [2])
        scores = op("FusedMatMul", tokens, near, transB=1, domain="com.microsoft")
        flat = op("Slice", op("Reshape", scores, [0, 0, -1]), *self._from_the_diagonal, [2])
        return op("Slice", op("Reshape", flat, self._shorter_rows), [0], self._length, [3])
