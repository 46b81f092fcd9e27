"""Turns a full-precision ONNX model into the int8 form that we serve."""

import tempfile
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import NodeProto, TensorProto, helper, numpy_helper

_CONSTANTS = {
    "int8/one": np.float32(1),
    "int8/zero_point": np.uint8(128),
    "int8/tiny": np.float32(1e-8),
    "int8/step": np.float32(1 / 127),
}
_SMALLEST_EMBEDDING_TABLE = 1_000_000


def quantise(source: Path, target: Path) -> None:
    """Write `source` with int8 weights, and with activations scaled token by token.

    ONNX Runtime's own dynamic quantisation scales a whole batch at once. A text's score then depends on
    its neighbours, and one outlying token costs the others their precision, which ruins DeBERTa.
    """
    model = _with_constants_folded(source)
    graph = model.graph
    weights = {tensor.name: tensor for tensor in graph.initializer}
    added = {name: np.asarray(value) for name, value in _CONSTANTS.items()}
    quantised_inputs: set[str] = set()
    nodes: list[NodeProto] = []
    for node in graph.node:
        if node.op_type == "MatMul" and _is_matrix(weights.get(node.input[1])):
            activation, weight = node.input
            if activation not in quantised_inputs:
                quantised_inputs.add(activation)
                nodes += _quantise_tokens(activation)
            added[f"{weight}/int8"], added[f"{weight}/scale"] = _rounded(weights[weight], axis=0)
            added[f"{weight}/scale"] = added[f"{weight}/scale"].ravel()
            nodes += _integer_product(activation, weight, node.output[0])
        elif node.op_type == "Gather" and _is_matrix(weights.get(node.input[0]), _SMALLEST_EMBEDDING_TABLE):
            table, ids = node.input
            added[f"{table}/int8"], added[f"{table}/scale"] = _rounded(weights[table], axis=1)
            nodes += _integer_lookup(table, ids, node.output[0])
        else:
            nodes.append(node)

    used = {name for node in nodes for name in node.input}
    tensors = [tensor for name, tensor in weights.items() if name in used]
    tensors += [numpy_helper.from_array(value, name) for name, value in added.items()]
    opset = next(entry.version for entry in model.opset_import if entry.domain == "")
    if opset != 17:
        raise ValueError(f"{source} uses opset {opset}; export it with opset_version=17")
    result = helper.make_model(
        helper.make_graph(nodes, graph.name, graph.input, graph.output, tensors),
        opset_imports=[helper.make_opsetid("", opset), helper.make_opsetid("com.microsoft", 1)],
        ir_version=model.ir_version,
    )
    onnx.save(result, target)


def _with_constants_folded(source: Path) -> onnx.ModelProto:
    with tempfile.TemporaryDirectory() as scratch:
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
        options.optimized_model_filepath = str(Path(scratch, "folded.onnx"))
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])
        return onnx.load(options.optimized_model_filepath)


def _is_matrix(tensor: TensorProto | None, smallest: int = 10_000) -> bool:
    if tensor is None or tensor.data_type != TensorProto.FLOAT or len(tensor.dims) != 2:
        return False
    return bool(tensor.dims[0] * tensor.dims[1] >= smallest)


def _rounded(tensor: TensorProto, axis: int) -> tuple[np.ndarray, np.ndarray]:
    values = numpy_helper.to_array(tensor)
    largest = np.maximum(values.max(axis, keepdims=True), -values.min(axis, keepdims=True))
    scale = (np.maximum(largest, 1e-8) / 127).astype(np.float32)
    scaled = values / scale
    return np.rint(scaled, out=scaled).astype(np.int8), scale


def _quantise_tokens(name: str) -> list[NodeProto]:
    return [
        helper.make_node("Abs", [name], [f"{name}/abs"]),
        helper.make_node("ReduceMax", [f"{name}/abs"], [f"{name}/max"], axes=[-1], keepdims=1),
        helper.make_node("Max", [f"{name}/max", "int8/tiny"], [f"{name}/range"]),
        helper.make_node("Mul", [f"{name}/range", "int8/step"], [f"{name}/scale"]),
        helper.make_node("Reciprocal", [f"{name}/scale"], [f"{name}/inverse"]),
        helper.make_node("Mul", [name, f"{name}/inverse"], [f"{name}/scaled"]),
        helper.make_node(
            "QuantizeLinear", [f"{name}/scaled", "int8/one", "int8/zero_point"], [f"{name}/int8"]
        ),
    ]


def _integer_product(activation: str, weight: str, output: str) -> list[NodeProto]:
    inputs = [f"{activation}/int8", f"{weight}/int8", "int8/one", f"{weight}/scale", "int8/zero_point"]
    return [
        helper.make_node("MatMulIntegerToFloat", inputs, [f"{output}/raw"], domain="com.microsoft"),
        helper.make_node("Mul", [f"{output}/raw", f"{activation}/scale"], [output]),
    ]


def _integer_lookup(table: str, ids: str, output: str) -> list[NodeProto]:
    return [
        helper.make_node("Gather", [f"{table}/int8", ids], [f"{output}/int8"]),
        helper.make_node("Cast", [f"{output}/int8"], [f"{output}/raw"], to=TensorProto.FLOAT),
        helper.make_node("Gather", [f"{table}/scale", ids], [f"{output}/row_scale"]),
        helper.make_node("Mul", [f"{output}/raw", f"{output}/row_scale"], [output]),
    ]
