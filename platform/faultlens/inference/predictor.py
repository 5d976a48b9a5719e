"""Sentences in, an answer for each out: its spans, or the probability that it is causal."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Generic, Protocol

from faultlens.encoding.codecs import Answer, Codec
from faultlens.encoding.windows import Floats, Window, by_token_budget

# By device: enough rows to keep torch's matrix multiplication busy, and few enough to pad little.
TORCH_TOKENS = {"cpu": 1024, "cuda": 16384}


class Predictor(Protocol):
    def predict(self, sentences: Sequence[str]) -> list[Any]: ...


class NeuralPredictor(Generic[Answer]):
    def __init__(
        self,
        codec: Codec[Answer],
        score: Callable[[Sequence[Window]], Floats],
        tokens: int,
        threads: int = 1,
    ) -> None:
        """`score` gives [batch, slots, outputs] for a batch of at most `tokens`, on `threads`."""
        self._codec = codec
        self._score = score
        self._tokens = tokens
        self._map = ThreadPoolExecutor(threads).map if threads > 1 else map

    def predict(self, sentences: Sequence[str]) -> list[Answer]:
        encoded = [self._codec.encode(sentence) for sentence in sentences]
        windows = [window for sentence in encoded for window in sentence.windows]
        scores: dict[int, Floats] = {}
        batches = list(by_token_budget([len(window.ids) for window in windows], self._tokens))
        scored = self._map(self._score, ([windows[index] for index in batch] for batch in batches))
        for batch, found in zip(batches, scored, strict=True):
            for index, rows in zip(batch, found, strict=True):
                scores[index] = rows[: len(windows[index].slots)]
        in_order = (scores[index] for index in range(len(windows)))
        return self._codec.decode(
            encoded, [[next(in_order) for _ in sentence.windows] for sentence in encoded]
        )
