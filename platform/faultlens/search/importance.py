"""How much of a sweep's ranking each searched setting explains.

The ranks of the trials' scores are regressed on the settings, the most telling first, and each is
credited with what it adds. A search moves its settings together, so one that was judged alone
would take credit for another. Optuna's importances also add up to 1 where nothing matters.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import fdtrc

from faultlens.search.space import Dimension, Range
from faultlens.search.trial import Trial

Matrix = NDArray[np.float64]

LEAST_TRIALS = 10
_ALPHA = 0.05


@dataclass(frozen=True)
class Importance:
    share: float = 0.0
    """What it adds to the adjusted R²."""
    beyond_chance: bool = False
    """By an F-test, with Bonferroni's adjustment for the number of settings."""


def tried(name: str, trials: Sequence[Trial]) -> list[Trial]:
    """The trials that the setting had an effect on."""
    return [trial for trial in trials if trial.settings.applies(name)]


def on_log_scale(dimension: Dimension, values: Sequence[float]) -> bool:
    return (not isinstance(dimension, Range) or dimension.log) and min(values) > 0


def importances(search: Mapping[str, Dimension], scored: Sequence[Trial]) -> dict[str, Importance]:
    """The greatest first. A setting with too few trials, or only one value, is left out."""
    left = {
        name: terms
        for name, dimension in search.items()
        if len(tried(name, scored)) >= LEAST_TRIALS
        and (terms := _terms(name, dimension, scored)).any()
    }
    if not left:
        return {}
    # Ranks keep one diverged trial from deciding the answer.
    scores = np.array([trial.dev_f1 for trial in scored], dtype=float)
    ranks = np.sign(scores[:, None] - scores).sum(axis=1)
    found = dict.fromkeys(left, Importance())
    taken = np.ones((len(scored), 1))
    whole, freedom = _residual(taken, ranks)
    noise = whole
    while left and noise > 1e-9:
        fits = {name: _residual(np.hstack([taken, terms]), ranks) for name, terms in left.items()}
        name = min(fits, key=fits.__getitem__)
        less, fewer = fits[name]
        if fewer == freedom or less >= noise:
            break
        ratio = (noise * freedom - less * fewer) / (freedom - fewer) / max(less, 1e-9)
        p_value = fdtrc(freedom - fewer, fewer, ratio) * len(found)
        found[name] = Importance((noise - less) / whole, bool(p_value < _ALPHA))
        taken, noise, freedom = np.hstack([taken, left.pop(name)]), less, fewer
    return dict(sorted(found.items(), key=lambda item: -item[1].share))


def _terms(name: str, dimension: Dimension, trials: Sequence[Trial]) -> Matrix:
    """[trials, terms]: a level for each choice, or a parabola. Zero where it had no effect."""
    values = np.array([getattr(trial.settings, name) for trial in tried(name, trials)])
    if isinstance(dimension, list) or len(set(values)) == 1:
        terms = (values[:, None] == np.unique(values)).astype(float)
    else:
        values = np.log(values) if on_log_scale(dimension, values.tolist()) else values
        terms = np.vander((values - values.mean()) / values.std(), 3)
    everywhere = np.zeros((len(trials), terms.shape[1]))
    everywhere[[trial.settings.applies(name) for trial in trials]] = terms - terms.mean(axis=0)
    return everywhere


def _residual(terms: Matrix, ranks: Matrix) -> tuple[float, int]:
    """The variance that a least-squares fit leaves, and its degrees of freedom."""
    weights, _, used, _ = np.linalg.lstsq(terms, ranks)
    freedom = len(ranks) - int(used)
    # A fit with more terms than spare trials would explain anything.
    if freedom < used:
        return np.inf, freedom
    return float(np.square(ranks - terms @ weights).sum()) / freedom, freedom
