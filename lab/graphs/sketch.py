"""An ONNX graph in the writing, whose weights are inputs named as in the published file."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper
from safetensors import safe_open

from ...models.pretrained import WEIGHT_PREFIX


class Sketch:
    def __init__(self, safetensors: Path, added: dict[str, list[int]] | None = None) -> None:
        """`added` has the shapes of weights that an adapter brings."""
        with safe_open(safetensors, framework="numpy") as file:
            self._shapes = {name: file.get_slice(name).get_shape() for name in file.keys()}  # noqa: SIM118
        self._shapes |= added or {}
        self._nodes: list[onnx.NodeProto] = []
        self._inputs: dict[str, onnx.ValueInfoProto] = {}
        self._constants: dict[tuple[Any, ...], onnx.TensorProto] = {}

    def tokens(self, name: str) -> str:
        self._inputs[name] = helper.make_tensor_value_info(name, TensorProto.INT64, ["batch", "tokens"])
        return name

    def weight(self, published: str) -> str:
        name = WEIGHT_PREFIX + published
        self._inputs[name] = helper.make_tensor_value_info(name, TensorProto.FLOAT, self._shapes[published])
        return name

    def __call__(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        """Adds a node, and names its output. An input that is not a name is a constant."""
        return self.several(1, operator, *inputs, **attributes)[0]

    def several(self, count: int, operator: str, *inputs: Any, **attributes: Any) -> list[str]:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        outputs = [f"{operator}_{len(self._nodes)}_{number}" for number in range(count)]
        self._nodes.append(helper.make_node(operator, names, outputs, **attributes))
        return outputs

    def save(self, output: str, width: int, path: Path) -> None:
        self._nodes.append(helper.make_node("Identity", [output], ["output"]))
        graph = helper.make_graph(
            self._nodes,
            path.stem,
            list(self._inputs.values()),
            [helper.make_tensor_value_info("output", TensorProto.FLOAT, ["batch", width])],
            list(self._constants.values()),
        )
        opsets = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
        onnx.save(helper.make_model(graph, opset_imports=opsets, ir_version=8), path)

    def _constant(self, value: Any) -> str:
        array = np.asarray(value)
        array = array.astype(np.float32 if array.dtype.kind == "f" else np.int64)
        key = (array.dtype.kind, array.shape, array.tobytes())
        name = f"constant_{len(self._constants)}"
        return str(self._constants.setdefault(key, numpy_helper.from_array(array, name)).name)
