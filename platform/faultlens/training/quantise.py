"""An ONNX graph's large matrix multiplications in 8-bit integers.

ONNX Runtime's own dynamic quantisation takes one scale from a whole batch, so a sentence's answer
would depend on its neighbours. Here each token has its own scale.
"""

from collections.abc import Iterator

import numpy as np
import onnx
from onnx import NodeProto, numpy_helper
from onnx.helper import make_node, make_opsetid

# A smaller matrix, such as a head's, would lose precision and gain no time.
LEAST_SIDE = 128
# Weights take seven bits, since with eight a CPU that lacks VNNI overflows.
_LARGEST_WEIGHT = 63
_RUNTIME_OPERATORS = "com.microsoft"
_CONSTANTS = {
    "int8/one": np.float32(1),
    "int8/zero": np.uint8(128),
    "int8/step": np.float32(1 / 127),
    "int8/least": np.float32(1e-12),
    "int8/last_axis": np.array([-1]),
}


def quantised(exact: bytes) -> bytes | None:
    """`None` if the graph has no matrix that is large enough."""
    model = onnx.load_from_string(exact)
    graph = model.graph
    stored = {tensor.name: tensor for tensor in graph.initializer}
    added = {name: np.asarray(value) for name, value in _CONSTANTS.items()}
    nodes: list[NodeProto] = []
    scaled: set[str] = set()
    for node in graph.node:
        weights = stored.get(node.input[1]) if node.op_type == "MatMul" else None
        if weights is None or len(weights.dims) != 2 or min(weights.dims) < LEAST_SIDE:
            nodes.append(node)
            continue
        rows, name = node.input
        values = numpy_helper.to_array(weights)
        scale = added[f"{name}/scale"] = np.abs(values).max(axis=0).clip(1e-12) / _LARGEST_WEIGHT
        added[f"{name}/int8"] = np.round(values / scale).astype(np.int8)
        if rows not in scaled:
            nodes += _scale_each_row(rows)
            scaled.add(rows)
        nodes += _multiply(rows, name, node.output[0])
    if not scaled:
        return None
    read = {name for node in nodes for name in node.input}
    kept = [tensor for tensor in graph.initializer if tensor.name in read]
    kept += [numpy_helper.from_array(value, name) for name, value in added.items()]
    return onnx.helper.make_model(
        onnx.helper.make_graph(nodes, graph.name, graph.input, graph.output, kept),
        ir_version=model.ir_version,
        opset_imports=[*model.opset_import, make_opsetid(_RUNTIME_OPERATORS, 1)],
    ).SerializeToString()


def _scale_each_row(rows: str) -> Iterator[NodeProto]:
    yield make_node("Abs", [rows], [f"{rows}/size"])
    yield make_node("ReduceMax", [f"{rows}/size", "int8/last_axis"], [f"{rows}/peak"])
    yield make_node("Mul", [f"{rows}/peak", "int8/step"], [f"{rows}/step"])
    yield make_node("Add", [f"{rows}/step", "int8/least"], [f"{rows}/scale"])
    yield make_node("Div", [rows, f"{rows}/scale"], [f"{rows}/scaled"])
    yield make_node("QuantizeLinear", [f"{rows}/scaled", "int8/one", "int8/zero"], [f"{rows}/int8"])


def _multiply(rows: str, weights: str, product: str) -> Iterator[NodeProto]:
    inputs = [f"{rows}/int8", f"{weights}/int8", "int8/one", f"{weights}/scale", "int8/zero"]
    yield make_node("MatMulIntegerToFloat", inputs, [f"{product}/raw"], domain=_RUNTIME_OPERATORS)
    yield make_node("Mul", [f"{product}/raw", f"{rows}/scale"], [product])
