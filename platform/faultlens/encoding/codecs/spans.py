"""Entities as stretches of words, which can nest."""

from collections.abc import Iterator, Sequence

import numpy as np

from faultlens.core.document import Document, Span
from faultlens.core.settings import Settings
from faultlens.encoding.codecs.base import Codec, Encoded, Example, in_text, softmax
from faultlens.encoding.windows import Floats, stitch
from faultlens.encoding.words import Vocabulary


class SpanCodec(Codec[list[Span]]):
    """A class for each first word and width: 0 for no entity, or else 1 + its label's place."""

    def __init__(self, vocabulary: Vocabulary, settings: Settings, labels: Sequence[str]) -> None:
        super().__init__(vocabulary, settings)
        self.labels = list(labels)

    def examples(self, document: Document) -> Iterator[Example]:
        widths = self.settings.max_span
        for (_, windows), marked in self._marked(document):
            for window in windows:
                classes = np.zeros((len(window.slots), widths), int)
                for span in (each.shifted(-window.first) for each in marked):
                    if 0 <= span.start < span.end <= min(len(classes), span.start + widths):
                        place = span.start, span.end - span.start - 1
                        classes[place] = 1 + self.labels.index(span.label)
                yield Example([window], classes.ravel().tolist())

    def decode(
        self, sentences: Sequence[Encoded], scores: Sequence[list[Floats]]
    ) -> list[list[Span]]:
        reach = self.settings.max_span - 1
        return [
            [in_text(words, s) for s in self._spans(stitch(windows, rows, reach))] if rows else []
            for (words, windows), rows in zip(sentences, scores, strict=True)
        ]

    def _spans(self, rows: Floats) -> list[Span]:
        """The surest first. One may hold another, but never cross it."""
        chances = softmax(rows.reshape(len(rows), self.settings.max_span, -1))
        classes, sureness = chances.argmax(axis=-1), chances.max(axis=-1)
        found = [
            Span(start, start + extra + 1, self.labels[classes[start, extra] - 1], score)
            for start, extra in np.argwhere(classes).tolist()
            if start + extra < len(rows) and (score := float(sureness[start, extra]))
        ]
        kept: list[Span] = []
        # How far the kept spans reach, onward from each start and back from each end.
        onward, back = list(range(len(rows) + 1)), list(range(len(rows) + 1))
        for span in sorted(found, key=lambda span: -(span.score or 0.0)):
            inside = range(span.start + 1, span.end)
            if all(span.start <= back[edge] and onward[edge] <= span.end for edge in inside):
                kept.append(span)
                onward[span.start] = max(onward[span.start], span.end)
                back[span.end] = min(back[span.end], span.start)
        return sorted(kept, key=lambda span: (span.start, -span.end))
