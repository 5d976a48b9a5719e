"""What every codec shares."""

from abc import ABC, abstractmethod
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from faultlens.core.document import Document, Span
from faultlens.core.settings import Settings
from faultlens.data.sentences import split_sentences
from faultlens.encoding.windows import Floats, Window, cut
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

    def _marked(self, document: Document) -> Iterator[tuple[Encoded, list[Span]]]:
        """Each sentence, and the entities that touch it, widened to whole words."""
        for start, end in split_sentences(document.text):
            sentence = self.encode(document.text[start:end])
            spans = [
                Span(
                    bisect_right(sentence.words.ends, span.start - start),
                    bisect_left(sentence.words.starts, span.end - start),
                    span.label,
                )
                for span in document.entities or ()
                if span.start < end and span.end > start
            ]
            yield sentence, spans

    @abstractmethod
    def examples(self, document: Document) -> Iterator[Example]: ...

    @abstractmethod
    def decode(self, sentences: Sequence[Encoded], scores: Sequence[list[Floats]]) -> list[Answer]:
        """An answer for each sentence, from a [slots, outputs] array for each of its windows."""


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def in_text(words: Words, span: Span) -> Span:
    return replace(span, start=words.starts[span.start], end=words.ends[span.end - 1])
