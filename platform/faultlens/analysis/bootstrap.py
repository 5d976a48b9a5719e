"""How far scores would move on another sample of reports."""

from collections import Counter
from collections.abc import Collection

import numpy as np
from pydantic import BaseModel

from faultlens.core.scores import Counts

_RESAMPLES = 2000


class Intervals(BaseModel):
    """95% intervals, each as its low and its high end."""

    precision: tuple[float, float]
    recall: tuple[float, float]
    f1: tuple[float, float]


def intervals(groups: Collection[Counts]) -> Intervals | None:
    """The percentile bootstrap. Whole groups are drawn, as a report's sentences err together."""
    if len(groups) < 2:
        return None
    # Groups with equal counts are interchangeable, so only how many of each are drawn matters.
    alike = Counter((group.correct, group.spurious, group.missed) for group in groups)
    rows = sorted(alike)
    shares = [alike[row] / len(groups) for row in rows]
    drawn = np.random.default_rng(0).multinomial(len(groups), shares, _RESAMPLES)
    resamples = [Counts(*total) for total in (drawn @ np.array(rows)).tolist()]
    return Intervals(
        **{
            name: np.quantile([getattr(r, name) for r in resamples], (0.025, 0.975)).tolist()
            for name in Intervals.model_fields
        }
    )
