"""Other forms of a model from `quantise`, for hardware that its signed int8 does not suit."""

from pathlib import Path

import numpy as np
import onnx
from onnx import NodeProto, TensorProto, helper, numpy_helper

_PRODUCT = "MatMulIntegerToFloat"


def with_unsigned_weights(source: Path, target: Path) -> None:
    """For the kernel that cannot overflow. It gives the same products.

    ONNX Runtime has a setting for this, which fails on a weight that two nodes share, as DeBERTa's do.
    """
    model = onnx.load(source)
    products = [node for node in model.graph.node if node.op_type == _PRODUCT]
    for node in products:
        node.input.append("int8/zero_point")
    weights = {node.input[1] for node in products}
    for tensor in model.graph.initializer:
        if tensor.name in weights:
            tensor.raw_data = (np.frombuffer(tensor.raw_data, np.uint8) ^ 128).tobytes()
            tensor.data_type = TensorProto.UINT8
    onnx.save(model, target)


def with_float_weights(source: Path, target: Path) -> None:
    """For a GPU, which has no kernel for our products. The weights stay rounded, and the activations not."""
    model = onnx.load(source)
    graph = model.graph
    tensors = {tensor.name: tensor for tensor in graph.initializer}
    products = {node.output[0]: node for node in graph.node if node.op_type == _PRODUCT}
    nodes = []
    for node in graph.node:
        if node.op_type == "Mul" and (product := products.get(node.input[0])):
            activation, weight = (name.removesuffix("/int8") for name in product.input[:2])
            if weight not in tensors:
                rounded, scale = (numpy_helper.to_array(tensors[product.input[at]]) for at in (1, 3))
                tensors[weight] = numpy_helper.from_array(rounded * scale, weight)
            node = helper.make_node("MatMul", [activation, weight], node.output)
        nodes.append(node)
    nodes, used = _needed_for({output.name for output in graph.output}, nodes)
    kept = [tensor for name, tensor in tensors.items() if name in used]
    result = helper.make_graph(nodes, graph.name, graph.input, graph.output, kept)
    onnx.save(
        helper.make_model(result, opset_imports=model.opset_import, ir_version=model.ir_version), target
    )


def _needed_for(outputs: set[str], nodes: list[NodeProto]) -> tuple[list[NodeProto], set[str]]:
    needed, used = [], set(outputs)
    for node in reversed(nodes):
        if used.intersection(node.output):
            needed.append(node)
            used.update(node.input)
    return needed[::-1], used
