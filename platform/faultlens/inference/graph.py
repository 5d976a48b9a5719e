"""A network's ONNX graph, which answers on a CPU without torch."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from faultlens.core.settings import Settings
from faultlens.encoding.codecs import Codec, TagCodec, make_codec
from faultlens.encoding.viterbi import Transitions
from faultlens.encoding.windows import Floats, Window, pad
from faultlens.encoding.words import Vocabulary
from faultlens.inference.predictor import NeuralPredictor
from faultlens.store.card import GRAPH, PROBE, WEIGHTS

# ONNX Runtime reports its use to Microsoft, unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

INPUTS = ("ids", "mask", "slots", "slot_mask")
# Few enough that a batch stays in a core's cache, and that one report pads little.
_TOKENS = 256
_CRF_TABLES = ("start_transitions", "transitions", "end_transitions")
# Of other lengths than each other and than the graph was traced at. Never a user's text.
_PROBE_SENTENCES = (
    "Pump",
    "The seal leaked, 主泵停电.",
    "The valve stuck due to rust and " * 7,
)


class Graph:
    def __init__(self, graph: Path | bytes) -> None:
        options = onnxruntime.SessionOptions()
        # Cores take a batch each, which scales better than their sharing one.
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
        self._read = {given.name for given in self._session.get_inputs()}

    def score(self, windows: Sequence[Window]) -> Floats:
        """[batch, slots, outputs]"""
        return self.run(windows)[0]

    def run(self, windows: Sequence[Window], outputs: list[str] | None = None) -> list[Floats]:
        feed = zip(INPUTS, arrays(windows), strict=True)
        return self._session.run(outputs, {name: v for name, v in feed if name in self._read})

    def predictor(self, codec: Codec[Any], threads: int) -> NeuralPredictor[Any]:
        return NeuralPredictor(codec, self.score, _TOKENS, threads)


def arrays(windows: Sequence[Window]) -> tuple[Any, ...]:
    """The `INPUTS` of a batch."""
    return *pad([window.ids for window in windows]), *pad([window.slots for window in windows])


def probe(codec: Codec[Any], score: Any) -> Floats:
    """Every score of a few fixed sentences, by which two forms of a model can be compared."""
    windows = [window for text in _PROBE_SENTENCES for window in codec.encode(text).windows]
    rows = zip(windows, score(windows), strict=True)
    return np.concatenate([found[: len(window.slots)].ravel() for window, found in rows])


def load_graph(
    model: Path, settings: Settings, labels: Sequence[str], threads: int
) -> NeuralPredictor[Any] | None:
    """`None` if on this machine the graph strays from the exact answers saved with it."""
    codec = make_codec(Vocabulary.load(model), settings, labels)
    if isinstance(codec, TagCodec) and settings.head == "crf":
        with safe_open(model / WEIGHTS, "numpy") as weights:
            codec.prefer(Transitions(*(weights.get_tensor(f"head.crf.{t}") for t in _CRF_TABLES)))
    graph = Graph(model / GRAPH)
    saved = json.loads((model / PROBE).read_bytes())
    error = np.linalg.norm(probe(codec, graph.score) - saved["scores"])
    return graph.predictor(codec, threads) if error <= saved["tolerance"] else None
