"""Sentences in, an answer for each out: its spans, or the probability that it is causal."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, Protocol

from faultlens.encoding.codecs import Answer, Codec
from faultlens.encoding.windows import Floats, Window, by_token_budget

# Enough rows to keep a CPU's matrix multiplication busy, and few enough to pad little.
CPU_TOKENS = 1024
GPU_TOKENS = 16384


class Predictor(Protocol):
    def predict(self, sentences: Sequence[str]) -> list[Any]: ...


class NeuralPredictor(Generic[Answer]):
    def __init__(
        self, codec: Codec[Answer], score: Callable[[Sequence[Window]], Floats], on_gpu: bool
    ) -> None:
        """`score` gives [batch, slots, outputs] for a batch of windows."""
        self._codec = codec
        self._score = score
        self._budget = GPU_TOKENS if on_gpu else CPU_TOKENS

    def predict(self, sentences: Sequence[str]) -> list[Answer]:
        encoded = [self._codec.encode(sentence) for sentence in sentences]
        windows = [window for sentence in encoded for window in sentence.windows]
        scores: dict[int, Floats] = {}
        for batch in by_token_budget([len(window.ids) for window in windows], self._budget):
            found = self._score([windows[index] for index in batch])
            for index, rows in zip(batch, found, strict=True):
                scores[index] = rows[: len(windows[index].slots)]
        in_order = (scores[index] for index in range(len(windows)))
        return self._codec.decode(
            encoded, [[next(in_order) for _ in sentence.windows] for sentence in encoded]
        )
