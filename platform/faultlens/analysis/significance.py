"""Whether the difference between two models' F1 is more than noise."""

from collections.abc import Mapping, Sequence
from statistics import fmean, variance
from typing import TypeVar

from scipy import stats

from faultlens.analysis.marks import Marks
from faultlens.core.scores import Counts

Key = TypeVar("Key")


def over_folds(a: Sequence[Marks], b: Sequence[Marks]) -> float:
    """The p-value of Nadeau and Bengio's corrected t-test on the paired folds.

    Folds share training data, so their scores vary less than independent ones would. The
    correction adds the ratio of scored to training records, 1 / (k - 1), to the usual 1 / k.
    """
    gaps = [ours.total.f1 - theirs.total.f1 for ours, theirs in zip(a, b, strict=True)]
    k = len(gaps)
    return _t_test(fmean(gaps), [(variance(gaps) * (1 / k + 1 / (k - 1)), k - 1)])


def over_seeds(a: Sequence[Marks], b: Sequence[Marks]) -> float:
    """The p-value of Welch's t-test on the seeds, with the test set's own noise added.

    On seeds alone, any difference between two deterministic models would count as real. The test
    set's part is the paired jackknife, which leaves out one report at a time.
    """
    ours, theirs = ([marks.total.f1 for marks in side] for side in (a, b))
    noises = [(variance(side) / len(side), len(side) - 1) for side in (ours, theirs)]
    gaps = [x - y for x, y in zip(_without_each_group(a), _without_each_group(b), strict=True)]
    n = len(gaps)
    noises.append((variance(gaps) * (n - 1) ** 2 / n, n - 1))
    return _t_test(fmean(ours) - fmean(theirs), noises)


def holm(p_values: Mapping[Key, float]) -> dict[Key, float]:
    """Holm's adjustment, after which a threshold bounds the chance of any false finding."""
    adjusted: dict[Key, float] = {}
    floor = 0.0
    for rank, key in enumerate(sorted(p_values, key=p_values.__getitem__)):
        floor = adjusted[key] = max(floor, min(p_values[key] * (len(p_values) - rank), 1.0))
    return adjusted


def _t_test(gap: float, noises: Sequence[tuple[float, int]]) -> float:
    """Two-sided. Each noise is a variance of `gap` and its degrees of freedom."""
    total = sum(noise for noise, _ in noises)
    if total == 0:
        return float(gap == 0)
    freedom = total**2 / sum(noise**2 / degrees for noise, degrees in noises)
    return float(2 * stats.t.sf(abs(gap) / total**0.5, freedom))


def _without_each_group(seeds: Sequence[Marks]) -> list[float]:
    """The mean F1 over the seeds, with each group left out in turn."""
    totals = [marks.total for marks in seeds]
    return [
        fmean(_less(total, m.by_group[group]).f1 for total, m in zip(totals, seeds, strict=True))
        for group in seeds[0].by_group
    ]


def _less(whole: Counts, part: Counts) -> Counts:
    return whole + Counts(-part.correct, -part.spurious, -part.missed)
