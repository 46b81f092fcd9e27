import json
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ...models.encoder import DIMENSIONS
from ...models.entailment import MAX_TOKENS
from ...models.heads import OUTPUTS
from ...models.hub import fetch
from ...models.pretrained import (
    ENCODER,
    ENTAILMENT,
    HEADS,
    MULTILINGUAL_ENCODER,
    MULTILINGUAL_ENTAILMENT,
    MULTILINGUAL_HEADS,
    RERANKER,
    Pretrained,
)
from ...models.sessions import PROBE
from .encoders import Bert, Deberta
from .sketch import Sketch


def _begun(model: Pretrained, added: dict[str, list[int]] | None = None) -> tuple[Sketch, dict[str, Any]]:
    folder = fetch(model.source, ["config.json", "model.safetensors"])
    return Sketch(folder / "model.safetensors", added), json.loads((folder / "config.json").read_bytes())


def _write_probe() -> None:
    graph = helper.make_graph(
        [helper.make_node("MatMulInteger", ["a", "b"], ["product"])],
        "probe",
        [helper.make_tensor_value_info("a", TensorProto.UINT8, [8, 64])],
        [helper.make_tensor_value_info("product", TensorProto.INT32, [8, 64])],
        [numpy_helper.from_array(np.full((64, 64), 127, np.int8), "b")],
    )
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=8), PROBE)


def main() -> None:
    _write_probe()
    for model in (ENCODER, MULTILINGUAL_ENCODER):
        sketch, config = _begun(model)
        sketch.save(Bert(sketch, config).sum_of_tokens(), DIMENSIONS, model.graph)
    for model in (HEADS, MULTILINGUAL_HEADS):
        sketch, config = _begun(
            model, {"classifier.weight": [OUTPUTS, DIMENSIONS], "classifier.bias": [OUTPUTS]}
        )
        sketch.save(Bert(sketch, config).heads(), OUTPUTS, model.graph)
    sketch, config = _begun(RERANKER)
    sketch.save(Bert(sketch, config, "bert.").logits(), 1, RERANKER.graph)
    for model in (ENTAILMENT, MULTILINGUAL_ENTAILMENT):
        sketch, config = _begun(model)
        sketch.save(Deberta(sketch, config, MAX_TOKENS).logits(), len(config["id2label"]), model.graph)


if __name__ == "__main__":
    main()
