"""The rounding of one matrix product, on values that a table of embeddings supplies."""

import numpy as np
import pytest
from onnx import TensorProto, numpy_helper
from onnx.helper import make_graph, make_model, make_node, make_opsetid, make_tensor_value_info

from faultlens.encoding.windows import Window
from faultlens.inference.graph import Graph
from faultlens.training.quantise import quantised

WIDTH = 128


def errors(table, operator, weights):
    """Of int8, for each row of `operator(table) @ weights`."""
    stored = {"table": table, "weights": weights}
    nodes = [
        make_node("Gather", ["table", "ids"], ["rows"]),
        make_node(operator, ["rows"], ["values"]),
        make_node("MatMul", ["values", "weights"], ["scores"]),
    ]
    graph = make_graph(
        nodes,
        "product",
        [make_tensor_value_info("ids", TensorProto.INT64, ["batch", "length"])],
        [make_tensor_value_info("scores", TensorProto.FLOAT, None)],
        [numpy_helper.from_array(np.float32(values), name) for name, values in stored.items()],
    )
    exact = make_model(graph, ir_version=9, opset_imports=[make_opsetid("", 20)])
    exact, ids = exact.SerializeToString(), tuple(range(len(table)))
    windows = [Window(0, len(ids), ids, ids)]
    return (Graph(quantised(exact, windows)).score(windows) - Graph(exact).score(windows))[0]


@pytest.mark.parametrize("seed", range(3))
def test_gelu_is_rounded_to_nearly_all_of_eight_bits(seed):
    table = np.random.default_rng(seed).uniform(-3, 10, (200, WIDTH))
    assert np.abs(errors(table, "Gelu", np.eye(WIDTH))).max() < 10 / 239 / 2 + 1e-4


@pytest.mark.parametrize("seed", range(3))
def test_rounded_weights_do_not_shift_the_mean_answer(seed):
    random = np.random.default_rng(seed)
    table, weights = random.normal(3, 1, (2000, WIDTH)), random.normal(size=(WIDTH, WIDTH))
    found = errors(table, "Identity", weights)
    assert np.abs(found.mean(axis=0)).max() < 0.15 * found.std()
