"""A sweep's charts as axes and points. The page's template draws them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from math import ceil, floor, log10
from statistics import quantiles
from typing import Any

from faultlens.search.importance import on_log_scale
from faultlens.search.space import Dimension
from faultlens.search.trial import Trial

# So that a point at either end of an axis is drawn whole.
_MARGIN = 0.04


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: dict[float, str]
    log: bool = False

    @classmethod
    def over(cls, values: Sequence[float], log: bool = False, most: int = 5) -> "Axis":
        """With up to about `most` round ticks, which are whole numbers if the values are."""
        low, high = min(values), max(values)
        if low == high:
            return cls(low - 1, high + 1, {low: show(low)})
        if log:
            return cls(low, high, {at: f"{at:.2g}" for at in (low, (low * high) ** 0.5, high)}, log)
        least = max((high - low) / most, float(all(isinstance(v, int) for v in values)))
        unit = 10.0 ** floor(log10(least))
        step = next(unit * times for times in (1, 2, 5, 10) if unit * times >= least)
        ticks = [n * step for n in range(floor(low / step + 1e-9), ceil(high / step - 1e-9) + 1)]
        return cls(ticks[0], ticks[-1], {at: f"{at:g}" for at in ticks})

    def share(self, value: float) -> float:
        """How far along the axis a value lies, from 0 to 1."""
        scale = log10 if self.log else float
        along = (scale(value) - scale(self.low)) / (scale(self.high) - scale(self.low))
        return _MARGIN + along * (1 - 2 * _MARGIN)


@dataclass(frozen=True)
class Chart:
    x: Axis
    y: Axis
    dots: list[tuple[Trial, float, float]] = field(default_factory=list)
    lines: list[tuple[Trial | None, list[tuple[float, float]]]] = field(default_factory=list)


def show(value: Any) -> str:
    return f"{value:.3g}" if isinstance(value, float) else str(value)


def history(trials: Sequence[Trial]) -> Chart:
    """Each scored trial's F1 in the order they began, and the best so far as steps."""
    numbers, scores = [trial.id for trial in trials], _scores(trials)
    ends = [*numbers[1:], numbers[-1]]
    steps = zip(numbers, ends, accumulate(scores, max), strict=True)
    return Chart(
        Axis.over(numbers, most=12),
        _score_axis(scores),
        dots=list(zip(trials, numbers, scores, strict=True)),
        lines=[(None, [(x, best) for start, end, best in steps for x in (start, end)])],
    )


def curves(trials: Sequence[Trial]) -> Chart | None:
    """`None` where no trial was scored twice, as with models that have no epochs."""
    lines = [(t, [(scored.epoch, scored.dev_f1) for scored in t.history]) for t in trials]
    points = [point for _, line in lines for point in line]
    if len(points) == len(lines):
        return None
    return Chart(
        Axis.over([0.0, *(epoch for epoch, _ in points)], most=10),
        _score_axis([f1 for _, f1 in points]),
        dots=[(trial, *max(line, key=lambda point: point[1])) for trial, line in lines],
        lines=list(lines),
    )


def against(name: str, dimension: Dimension, trials: Sequence[Trial]) -> Chart:
    """F1 against one setting."""
    values = [getattr(trial.settings, name) for trial in trials]
    if isinstance(dimension, list):
        choices = sorted(set(values))
        values = [choices.index(value) for value in values]
        axis = Axis(-0.5, len(choices) - 0.5, dict(enumerate(map(show, choices))))
    else:
        axis = Axis.over(values, on_log_scale(dimension, values), most=3)
    scores = _scores(trials)
    return Chart(axis, _score_axis(scores, 4), list(zip(trials, values, scores, strict=True)))


def _scores(trials: Sequence[Trial]) -> list[float]:
    return [trial.dev_f1 or 0.0 for trial in trials]


def _score_axis(scores: Sequence[float], most: int = 6) -> Axis:
    """Scores far below the rest are left off it, since one would flatten all the others."""
    if len(scores) > 4:
        lower, _, upper = quantiles(scores, method="inclusive")
        scores = [score for score in scores if score >= lower - max(3 * (upper - lower), 0.02)]
    return Axis.over(scores, most=most)
