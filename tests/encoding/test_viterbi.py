from itertools import pairwise, product

import numpy as np
import pytest

from faultlens.encoding.viterbi import Transitions, best_paths


def best_by_listing(emissions, transitions: Transitions) -> list[int]:
    def total(path):
        steps = sum(transitions.between[step] for step in pairwise(path))
        emitted = sum(row[tag] for row, tag in zip(emissions, path, strict=True))
        return transitions.start[path[0]] + steps + emitted + transitions.end[path[-1]]

    return list(max(product(range(emissions.shape[1]), repeat=len(emissions)), key=total))


@pytest.mark.parametrize("seed", range(5))
def test_each_path_of_a_ragged_batch_is_the_best_of_all_paths(seed):
    random = np.random.default_rng(seed)
    transitions = Transitions(*(random.standard_normal(s, np.float32) for s in (4, (4, 4), 4)))
    transitions.start[1] = transitions.between[0, 2] = transitions.end[3] = -np.inf
    emissions = [random.standard_normal((length, 4), np.float32) for length in (3, 1, 5, 2, 5, 1)]
    expected = [best_by_listing(rows, transitions) for rows in emissions]
    assert best_paths(emissions, transitions) == expected
