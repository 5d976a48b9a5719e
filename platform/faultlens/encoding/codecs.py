"""The half of each head that needs no torch: its targets, and how its scores are read."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from faultlens.core.document import CAUSAL, Document, Span
from faultlens.core.settings import Settings
from faultlens.data.sentences import split_sentences
from faultlens.encoding.tags import TagSet
from faultlens.encoding.viterbi import Transitions, best_paths
from faultlens.encoding.windows import Floats, Window, cut, stitch
from faultlens.encoding.words import Vocabulary, Words

Answer = TypeVar("Answer")


class Encoded(NamedTuple):
    words: Words
    windows: list[Window]


@dataclass(frozen=True, slots=True)
class Example:
    windows: list[Window]
    targets: list[int]


class Codec(ABC, Generic[Answer]):
    def __init__(self, vocabulary: Vocabulary, settings: Settings) -> None:
        self.vocabulary = vocabulary
        self.settings = settings

    def encode(self, sentence: str) -> Encoded:
        words = self.vocabulary.words(sentence)
        return Encoded(words, cut(words, self.vocabulary, self.settings.max_tokens))

    @abstractmethod
    def examples(self, document: Document) -> Iterator[Example]: ...

    @abstractmethod
    def decode(self, sentences: Sequence[Encoded], scores: Sequence[list[Floats]]) -> list[Answer]:
        """An answer for each sentence, from a [slots, outputs] array for each of its windows."""


class TagCodec(Codec[list[Span]]):
    def __init__(self, vocabulary: Vocabulary, settings: Settings, labels: Sequence[str]) -> None:
        super().__init__(vocabulary, settings)
        self.tags = TagSet(labels, settings.scheme)
        self._columns = {label: self.tags.of_label(label) for label in labels}
        self._barred = [np.where(ok, 0, -np.inf).astype(np.float32) for ok in self.tags.legal()]
        self._transitions = Transitions(*self._barred)

    def prefer(self, learned: Transitions) -> None:
        """Among the legal paths, follow a CRF's preferences."""
        self._transitions = Transitions(*map(np.add, self._barred, learned))

    def examples(self, document: Document) -> Iterator[Example]:
        """One for each window. A span is widened to whole words and clipped to the window."""
        for start, end in split_sentences(document.text):
            words, windows = self.encode(document.text[start:end])
            marked = (
                Span(
                    bisect_right(words.ends, span.start - start),
                    bisect_left(words.starts, span.end - start),
                    span.label,
                )
                for span in document.entities or ()
                if span.start < end and span.end > start
            )
            # Overlaps are settled before clipping, which would change which span is longest.
            spans = self.tags.decode(self.tags.encode(marked, len(words)))
            for window in windows:
                clipped = (
                    Span(max(span.start, window.first), min(span.end, window.last), span.label)
                    for span in spans
                )
                inside = [span.shifted(-window.first) for span in clipped if span.start < span.end]
                yield Example([window], self.tags.encode(inside, len(window.slots)))

    def decode(
        self, sentences: Sequence[Encoded], scores: Sequence[list[Floats]]
    ) -> list[list[Span]]:
        # One path through the whole sentence, so an entity across a window's edge comes out whole.
        emissions = {
            index: stitch(sentence.windows, scores[index])
            for index, sentence in enumerate(sentences)
            if sentence.windows
        }
        paths = best_paths(list(emissions.values()), self._transitions)
        answers: list[list[Span]] = [[] for _ in sentences]
        for (index, rows), path in zip(emissions.items(), paths, strict=True):
            words = sentences[index].words
            odds = np.exp(rows - rows.max(axis=1, keepdims=True))
            chances = odds / odds.sum(axis=1, keepdims=True)
            for span in self.tags.decode(path):
                mass = chances[span.start : span.end, self._columns[span.label]].sum()
                score = min(float(mass) / (span.end - span.start), 1.0)
                answers[index].append(
                    Span(words.starts[span.start], words.ends[span.end - 1], span.label, score)
                )
        return answers


class SentenceCodec(Codec[float]):
    """A text is as causal as its most causal window, in training as in use."""

    def encode(self, sentence: str) -> Encoded:
        words, windows = super().encode(sentence)
        return Encoded(words, [replace(w, slots=range(len(w.ids))) for w in windows])

    def examples(self, document: Document) -> Iterator[Example]:
        sentences = (document.text[start:end] for start, end in split_sentences(document.text))
        windows = [window for sentence in sentences for window in self.encode(sentence).windows]
        if windows:
            yield Example(windows, [int(document.label == CAUSAL)])

    def decode(self, sentences: Sequence[Encoded], scores: Sequence[list[Floats]]) -> list[float]:
        logits = [max((rows.item() for rows in found), default=-np.inf) for found in scores]
        return np.exp(-np.logaddexp(0, np.negative(logits))).tolist()


def make_codec(
    vocabulary: Vocabulary, settings: Settings, labels: Sequence[str]
) -> TagCodec | SentenceCodec:
    if settings.task == "ner":
        return TagCodec(vocabulary, settings, labels)
    return SentenceCodec(vocabulary, settings)
