"""An ONNX graph's large matrix multiplications in 8-bit integers.

ONNX Runtime's own dynamic quantisation takes one scale from a whole batch, so a sentence's answer
would depend on its neighbours. Here a scale is either fixed or a token's own.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
import onnx
from numpy.typing import ArrayLike
from onnx import ModelProto, NodeProto, TensorProto, numpy_helper
from onnx.helper import make_empty_tensor_value_info, make_node, make_opsetid

from faultlens.encoding.windows import Floats, Window
from faultlens.inference.graph import Graph

# A smaller matrix, such as a head's, would lose precision and gain no time.
LEAST_SIDE = 128
# Weights take seven bits, since with eight a CPU that lacks VNNI overflows.
_LARGEST_WEIGHT = 63
_TOP = 255
_MIDDLE = 128
_TINY = np.float32(1e-12)
# GELU is never far below zero, so nearly all of its steps can lie above.
_GELU_DEPTH, _GELU_ZERO = 0.17, 16
_RUNTIME_OPERATORS = "com.microsoft"


@dataclass(frozen=True)
class _Input:
    """A value in eight bits: `centre + (bytes - zero) * steps`, times any `token_steps`."""

    bytes: str
    zero: np.uint8
    mean: Floats
    centre: Floats
    steps: Floats
    token_steps: str | None = None


class _Builder:
    def __init__(self, stored: dict[str, TensorProto]) -> None:
        self.stored = stored
        self.nodes: list[NodeProto] = []

    def add(self, operator: str, *inputs: ArrayLike, output: str = "", domain: str = "") -> str:
        """Gives the name of its output. An input is a name, or a value to store."""
        output = output or f"int8/{len(self.nodes)}"
        names = [given if isinstance(given, str) else self._store(given) for given in inputs]
        self.nodes.append(make_node(operator, names, [output], domain=domain))
        return output

    def _store(self, value: ArrayLike) -> str:
        name = f"int8/stored/{len(self.stored)}"
        self.stored[name] = numpy_helper.from_array(np.asarray(value), name)
        return name


def quantised(exact: bytes, sample: Iterable[Window]) -> bytes | None:
    """`None` if the graph has no matrix that is large enough. `sample` is of typical text."""
    model = onnx.load_from_string(exact)
    graph = model.graph
    built = _Builder({tensor.name: tensor for tensor in graph.initializer})

    def is_large(node: NodeProto) -> bool:
        weights = built.stored.get(node.input[1]) if node.op_type == "MatMul" else None
        return weights is not None and len(weights.dims) == 2 and min(weights.dims) >= LEAST_SIDE

    makers = {name: node.op_type for node in graph.node for name in node.output}
    sources = {
        node.input[0]: makers.get(node.input[0], "") for node in graph.node if is_large(node)
    }
    if not sources:
        return None
    seen = dict(zip(sources, _observed(model, list(sources), sample), strict=True))
    sums = _biased(graph.node, built.stored)
    inputs: dict[str, _Input] = {}
    replaced: set[str] = set()
    for node in graph.node:
        if is_large(node):
            (name, matrix), (product,) = node.input, node.output
            weights = numpy_helper.to_array(built.stored[matrix])
            if name not in inputs:
                inputs[name] = _ROUNDINGS.get(sources[name], _by_token)(built, name, seen[name])
            bias, result = sums.get(product, (np.zeros(1, np.float32), product))
            replaced.add(_multiply(built, inputs[name], weights, bias, result))
        elif node.output[0] not in replaced:
            built.nodes.append(node)
    read = {name for node in built.nodes for name in node.input}
    kept = [tensor for name, tensor in built.stored.items() if name in read]
    return onnx.helper.make_model(
        onnx.helper.make_graph(built.nodes, graph.name, graph.input, graph.output, kept),
        ir_version=model.ir_version,
        opset_imports=[*model.opset_import, make_opsetid(_RUNTIME_OPERATORS, 1)],
    ).SerializeToString()


def _fixed(built: _Builder, name: str, seen: Floats) -> _Input:
    """A layer norm keeps its output's range whatever the text, so that can be measured once.

    A few channels are always far from zero, and would use up the eight bits. So each is centred,
    and one that is still wide gets coarser steps, though not so coarse as to swamp the weights.
    """
    low, high = seen.min(axis=0), seen.max(axis=0)
    centre, reach = (high + low) / 2, (high - low) / 2 + _TINY
    steps = np.sqrt(reach.clip(np.median(reach)) * reach.max()) / (_TOP - _MIDDLE)
    scaled = built.add("Mul", built.add("Sub", name, centre), 1 / steps)
    zero = np.uint8(_MIDDLE)
    rounded = built.add("QuantizeLinear", scaled, np.float32(1), zero)
    return _Input(rounded, zero, seen.mean(axis=0), centre, steps)


def _by_token(built: _Builder, name: str, seen: Floats, gelu: bool = False) -> _Input:
    zero = _GELU_ZERO if gelu else _MIDDLE
    least = np.float32(_GELU_DEPTH * (_TOP - zero) / zero) if gelu else _TINY
    size = name if gelu else built.add("Abs", name)
    peak = built.add("Max", built.add("ReduceMax", size, np.array([-1])), least)
    scaled = built.add("Mul", name, built.add("Reciprocal", peak))
    step, mean = np.float32(1 / (_TOP - zero)), seen.mean(axis=0)
    rounded = built.add("QuantizeLinear", scaled, step, np.uint8(zero))
    ones = np.ones_like(mean)
    return _Input(rounded, np.uint8(zero), mean, 0 * ones, step * ones, peak)


_ROUNDINGS: dict[str, Callable[[_Builder, str, Floats], _Input]] = {
    "LayerNormalization": _fixed,
    "Gelu": partial(_by_token, gelu=True),
}


def _multiply(built: _Builder, given: _Input, weights: Floats, bias: Floats, result: str) -> str:
    values = weights * given.steps[:, None]
    steps = np.abs(values).max(axis=0).clip(_TINY) / _LARGEST_WEIGHT
    rounded = np.round(values / steps).astype(np.int8)
    # The bias makes up for what rounding the weights does to the mean input.
    bias = bias + given.mean @ weights - (given.mean - given.centre) / given.steps @ rounded * steps
    product = "MatMulIntegerToFloat", given.bytes, rounded, np.float32(1), steps, given.zero
    if not given.token_steps:
        return built.add(*product, "", bias, output=result, domain=_RUNTIME_OPERATORS)
    scaled = built.add("Mul", built.add(*product, domain=_RUNTIME_OPERATORS), given.token_steps)
    return built.add("Add", scaled, bias, output=result)


def _observed(model: ModelProto, names: list[str], sample: Iterable[Window]) -> Iterator[Floats]:
    """[tokens, channels] for each name. Windows go through alone, so that none is padding."""
    outputs = model.graph.output
    outputs.extend(map(make_empty_tensor_value_info, names))
    watched = Graph(model.SerializeToString())
    del outputs[-len(names) :]
    for values in zip(*(watched.run([window], names) for window in sample), strict=True):
        yield np.concatenate([rows.reshape(-1, rows.shape[-1]) for rows in values])


def _biased(
    nodes: Sequence[NodeProto], stored: dict[str, TensorProto]
) -> dict[str, tuple[Floats, str]]:
    """For each value that is only ever added to a stored vector: the vector, and the sum's name."""
    readers = Counter(name for node in nodes for name in node.input)
    return {
        value: (numpy_helper.to_array(stored[bias]), node.output[0])
        for node in nodes
        if node.op_type == "Add"
        for value, bias in (node.input, node.input[::-1])
        if bias in stored and len(stored[bias].dims) == 1 and readers[value] == 1
    }
