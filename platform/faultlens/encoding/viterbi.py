"""The best tag path of each of many sentences at once."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from faultlens.encoding.windows import Floats, by_token_budget


class Transitions(NamedTuple):
    start: Floats
    """[tags]"""
    between: Floats
    """[from, to]"""
    end: Floats
    """[tags]"""


def best_paths(emissions: Sequence[Floats], transitions: Transitions) -> list[list[int]]:
    """A path for each [words, tags] array. A transition of -inf is never taken."""
    paths: list[list[int]] = [[] for _ in emissions]
    for batch in by_token_budget([len(rows) for rows in emissions], 8192):
        found = _decode([emissions[index] for index in batch], transitions)
        for index, path in zip(batch, found, strict=True):
            paths[index] = path
    return paths


def _decode(emissions: Sequence[Floats], transitions: Transitions) -> list[list[int]]:
    """Shortest first, so that the sentences still going at any step are the last ones."""
    lengths = np.array([len(rows) for rows in emissions])
    scores = np.zeros((lengths[-1], len(emissions), len(transitions.start)), np.float32)
    for index, rows in enumerate(emissions):
        scores[: len(rows), index] = rows
    going = np.searchsorted(lengths, np.arange(lengths[-1]), side="right")

    scores[0] += transitions.start
    for step in range(1, len(scores)):
        before = scores[step - 1, going[step] :, :, None]
        scores[step, going[step] :] += (before + transitions.between).max(axis=1)

    everyone = np.arange(len(emissions))
    tags = np.zeros(scores.shape[:2], np.int64)
    tags[lengths - 1, everyone] = (scores[lengths - 1, everyone] + transitions.end).argmax(axis=1)
    for step in range(len(scores) - 1, 0, -1):
        into = transitions.between.T[tags[step, going[step] :]]
        tags[step - 1, going[step] :] = (scores[step - 1, going[step] :] + into).argmax(axis=1)
    return [tags[:length, index].tolist() for index, length in enumerate(lengths)]
