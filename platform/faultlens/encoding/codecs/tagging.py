"""Entities as one legal path of tags."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from faultlens.core.document import Document, Span
from faultlens.core.settings import Settings
from faultlens.encoding.codecs.base import Codec, Encoded, Example, in_text, softmax
from faultlens.encoding.tags import TagSet
from faultlens.encoding.viterbi import Transitions, best_paths
from faultlens.encoding.windows import Floats, stitch
from faultlens.encoding.words import Vocabulary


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
        """One for each window. A span is clipped to the window."""
        for (words, windows), marked in self._marked(document):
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
            chances = softmax(rows)
            for span in self.tags.decode(path):
                mass = chances[span.start : span.end, self._columns[span.label]].sum()
                score = min(float(mass) / (span.end - span.start), 1.0)
                answers[index].append(in_text(words, replace(span, score=score)))
        return answers
