"""Each epoch's batches: random, yet of like length, so that little of them is padding."""

from collections.abc import Sequence

import numpy as np

from faultlens.encoding.codecs import Example

# By device. A batch longer than this goes through in parts, which bounds memory.
PASS_TOKENS = {"cpu": 2048, "cuda": 4096}
# Examples are sorted within pools of this many batches.
_POOL = 50


def tokens(example: Example) -> int:
    return sum(len(window.ids) for window in example.windows)


def epoch_batches(
    examples: Sequence[Example], size: int, seed: int, epoch: int
) -> list[list[Example]]:
    random = np.random.default_rng([seed, epoch])
    shuffled = [examples[index] for index in random.permutation(len(examples))]
    batches = []
    for start in range(0, len(shuffled), size * _POOL):
        pool = sorted(shuffled[start : start + size * _POOL], key=tokens)
        batches += [pool[first : first + size] for first in range(0, len(pool), size)]
    return [batches[index] for index in random.permutation(len(batches))]
