"""Which of several predictors is faster, and how well each answers."""

import time
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from faultlens.analysis.scoring import score
from faultlens.core.document import Document, Task
from faultlens.core.scores import Counts
from faultlens.inference.predictor import Predictor

_TURN = 200
_WARM_UP = 8


class Timed(NamedTuple):
    f1: float
    seconds: float
    """For one pass over the records."""


def in_turns(
    predictors: Sequence[Predictor], task: Task, records: Sequence[Document], seconds: float
) -> list[Timed]:
    """Whole passes, for at least `seconds`. They take turns, since a machine's pace drifts."""
    for predictor in predictors:
        score(predictor, task, records[:_WARM_UP])
    spent, passes = [0.0] * len(predictors), 0
    while not passes or sum(spent) < seconds:
        counts, passes = [Counts()] * len(predictors), passes + 1
        for first, index in product(range(0, len(records), _TURN), range(len(predictors))):
            began = time.perf_counter()
            counts[index] += score(predictors[index], task, records[first : first + _TURN])
            spent[index] += time.perf_counter() - began
    return [Timed(found.f1, taken / passes) for found, taken in zip(counts, spent, strict=True)]
