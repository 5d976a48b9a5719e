"""Long text as overlapping windows, and windows as padded batches."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np
from numpy.typing import NDArray

from faultlens.encoding.words import Vocabulary, Words

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]


@dataclass(frozen=True, slots=True)
class Window:
    """One row of a batch, holding the words from `first` up to `last`."""

    first: int
    last: int
    ids: tuple[int, ...]
    slots: Sequence[int]
    """The positions in `ids` that the layers above the encoder read."""


def cut(words: Words, vocabulary: Vocabulary, max_tokens: int) -> list[Window]:
    """Windows that overlap by a quarter of their words. A word's slot is its first piece."""
    room = max_tokens - len(vocabulary.opening) - len(vocabulary.closing)
    pieces = [word[: room // 4] for word in words.pieces]
    windows: list[Window] = []
    first = last = 0
    while last < len(pieces):
        last, used = first, 0
        while last < len(pieces) and used + len(pieces[last]) <= room:
            used += len(pieces[last])
            last += 1
        inside = pieces[first:last]
        ids = (*vocabulary.opening, *(i for word in inside for i in word), *vocabulary.closing)
        slots = list(accumulate(map(len, inside[:-1]), initial=len(vocabulary.opening)))
        windows.append(Window(first, last, ids, slots))
        # Two at least: a word at a cut edge cannot tell whether its entity goes on.
        first = last - max((last - first) // 4, 2)
    return windows


def stitch(windows: Sequence[Window], scores: Sequence[Floats], reach: int = 0) -> Floats:
    """[words, outputs], each word scored by the window in which it has more context.

    `reach` is how many of the words that follow it a word's scores speak of.
    """
    seams = [
        max((left.last - reach + right.first) // 2, right.first)
        for left, right in pairwise(windows)
    ]
    edges = pairwise([0, *seams, windows[-1].last])
    return np.concatenate(
        [
            rows[start - window.first : end - window.first]
            for window, rows, (start, end) in zip(windows, scores, edges, strict=True)
        ]
    )


def by_token_budget(lengths: Sequence[int], budget: int) -> Iterator[list[int]]:
    """Indices in batches of like length, each within `budget` tokens once padded."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > budget:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch


def pad(rows: Sequence[Sequence[int]]) -> tuple[Ints, NDArray[np.bool_]]:
    """Values and their mask, [rows, longest]. Padding is on the right, so masks have no holes."""
    lengths = np.array([len(row) for row in rows])
    mask = np.arange(lengths.max()) < lengths[:, None]
    values = np.zeros(mask.shape, np.int64)
    values[mask] = [value for row in rows for value in row]
    return values, mask
