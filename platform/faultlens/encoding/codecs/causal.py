"""The probability that a sentence is causal."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from faultlens.core.document import CAUSAL, Document
from faultlens.data.sentences import split_sentences
from faultlens.encoding.codecs.base import Codec, Encoded, Example
from faultlens.encoding.windows import Floats

# A sentence's target is its chance of being causal, in parts of this.
CERTAIN = 10_000


class SentenceCodec(Codec[float]):
    """A text is as causal as its most causal window, in training as in use."""

    def encode(self, sentence: str) -> Encoded:
        words, windows = super().encode(sentence)
        return Encoded(words, [replace(w, slots=range(len(w.ids))) for w in windows])

    def examples(self, document: Document) -> Iterator[Example]:
        sentences = (document.text[start:end] for start, end in split_sentences(document.text))
        windows = [window for sentence in sentences for window in self.encode(sentence).windows]
        chance = document.label == CAUSAL if document.probability is None else document.probability
        if windows:
            yield Example(windows, [round(chance * CERTAIN)])

    def decode(self, sentences: Sequence[Encoded], scores: Sequence[list[Floats]]) -> list[float]:
        logits = [max((rows.item() for rows in found), default=-np.inf) for found in scores]
        return np.exp(-np.logaddexp(0, np.negative(logits))).tolist()
