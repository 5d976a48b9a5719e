"""A trained network as the fastest ONNX graph that keeps its dev score."""

import io
import json
import random
import warnings
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from faultlens.analysis.scoring import score
from faultlens.core.document import Dataset, Document
from faultlens.core.scores import Counts
from faultlens.encoding.codecs import Codec
from faultlens.encoding.windows import Window
from faultlens.inference.graph import INPUTS, Graph, arrays, probe
from faultlens.inference.machine import cores
from faultlens.models.network import Inputs, Network
from faultlens.store.card import GRAPH, PROBE, Card, Form, Scores
from faultlens.training.quantise import quantised

# The most dev F1 that int8 may cost.
MAX_LOSS = 0.003
# What single precision may differ by between two libraries, as a share of the scores' size.
_ROUNDING = 1e-3
# One ONNX file holds at most 2 GiB.
_MOST_PARAMETERS = 500_000_000
# How much training text the ranges of int8 are measured on.
_SAMPLE_TOKENS = 800


class _Whole(nn.Module):
    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network

    def forward(self, ids: Tensor, mask: Tensor, slots: Tensor, slot_mask: Tensor) -> Tensor:
        return self.network(Inputs(self.network.encoder.lower(ids, mask), mask, slots, slot_mask))


def export(model: Path, card: Card, dataset: Dataset) -> Card:
    """Add a graph to the folder, if one can stand in for the network."""
    network = Network.load(model, card.settings, card.labels).cpu()
    codec, exact = network.codec, probe(network.codec, network.score)
    rounding = _ROUNDING * float(np.linalg.norm(exact))

    def error(graph: Graph) -> float:
        return float(np.linalg.norm(probe(codec, graph.score) - exact))

    def dev(graph: Graph) -> Counts:
        return score(graph.predictor(codec, cores()), card.task, dataset.dev)

    def keep(form: Form, graph: bytes, tolerance: float, counts: Counts) -> Card:
        (model / GRAPH).write_bytes(graph)
        (model / PROBE).write_text(json.dumps({"scores": exact.tolist(), "tolerance": tolerance}))
        return card.model_copy(update={"form": form, "dev": Scores.of(counts)})

    if sum(weights.numel() for weights in network.parameters()) > _MOST_PARAMETERS:
        return card
    try:
        single = _trace(network)
        if not error(large := Graph(single)) <= rounding:
            return card
    except Exception:  # Users bring any encoder, and some cannot be traced. Torch serves those.
        return card
    exactly = cache(lambda: dev(large))
    if card.dev and (small := quantised(single, _sample(codec, dataset.train))):
        counts = dev(graph := Graph(small))
        # Training's score is the best of many and in its own precision, so it may be a lucky one.
        if counts.f1 + MAX_LOSS >= card.dev.f1 or counts.f1 + MAX_LOSS >= exactly().f1:
            # Another CPU rounds otherwise, and so errs as much again.
            return keep("int8", small, 3 * error(graph) + rounding, counts)
    return keep("fp32", single, 3 * rounding, exactly())


def _sample(codec: Codec[Any], records: Sequence[Document]) -> Iterator[Window]:
    room = _SAMPLE_TOKENS
    for record in random.Random(0).sample(records, len(records)):
        for example in codec.examples(record):
            for window in example.windows:
                yield window
                if (room := room - len(window.ids)) <= 0:
                    return


def _trace(network: Network) -> bytes:
    windows = [network.codec.encode(text).windows[0] for text in ("a b c d e", "a b")]
    graph = io.BytesIO()
    # A failed trace is printed, and stdout may be someone's JSON.
    torch._C._jit_set_onnx_log_output_stream("stderr")
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            _Whole(network).eval(),
            tuple(map(torch.from_numpy, arrays(windows))),
            graph,  # type: ignore[arg-type]
            input_names=list(INPUTS),
            dynamic_axes={name: {0: "batch", 1: f"{name}_length"} for name in INPUTS},
            opset_version=20,
            # Tracing takes a second or two, where torch.export takes many.
            dynamo=False,
        )
    return graph.getvalue()
