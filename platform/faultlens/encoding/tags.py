"""Spans of words as tags, and which tags may follow which."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from faultlens.core.document import Span
from faultlens.core.settings import Scheme


class TagSet:
    """Tag 0 is `O`. Spans here count words, not characters."""

    def __init__(self, labels: Sequence[str], scheme: Scheme) -> None:
        self._marks_ends = scheme == "BMES"
        roles = "BMES" if self._marks_ends else "BI"
        self.tags = [("O", ""), *((role, label) for label in labels for role in roles)]
        self._index = {tag: index for index, tag in enumerate(self.tags)}

    def __len__(self) -> int:
        return len(self.tags)

    def encode(self, spans: Iterable[Span], length: int) -> list[int]:
        """Where spans overlap, the longest is kept, and of equals the first."""
        path = [0] * length
        for span in sorted(spans, key=lambda span: (span.start - span.end, span.start)):
            size = span.end - span.start
            if size < 1 or any(path[span.start : span.end]):
                continue
            if self._marks_ends:
                roles = "S" if size == 1 else "B" + "M" * (size - 2) + "E"
            else:
                roles = "B" + "I" * (size - 1)
            path[span.start : span.end] = [self._index[role, span.label] for role in roles]
        return path

    def decode(self, path: Sequence[int]) -> list[Span]:
        """The spans of a legal path."""
        spans: list[Span] = []
        for position, tag in enumerate(path):
            role, label = self.tags[tag]
            if role != "O":
                start = position if role in "BS" else spans.pop().start
                spans.append(Span(start, position + 1, label))
        return spans

    def of_label(self, label: str) -> list[int]:
        return [index for index, tag in enumerate(self.tags) if index and tag[1] == label]

    def legal(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_], NDArray[np.bool_]]:
        """Which tags may open a path [tags], follow one another [from, to], and close it [tags]."""
        roles, labels = map(np.array, zip(*self.tags, strict=True))
        opens = np.isin(roles, list("OBS"))
        unfinished = np.isin(roles, list("BIM"))
        closes = ~unfinished if self._marks_ends else np.ones_like(opens)
        continues = unfinished[:, None] & ~opens & (labels[:, None] == labels)
        return opens, (closes[:, None] & opens) | continues, closes
