"""The table of a comparison: each model's mean and spread, and its distance from the best."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean, stdev
from typing import Any, Self

from pydantic import BaseModel

from faultlens.analysis.designs import Design
from faultlens.analysis.marks import Marks
from faultlens.analysis.significance import holm
from faultlens.core.document import Task

ALPHA = 0.05


class Spread(BaseModel):
    mean: float
    sd: float | None
    """The sample standard deviation; `None` for a single value."""
    values: list[float]
    """One for each fold or seed."""

    @classmethod
    def of(cls, values: list[float]) -> Self:
        return cls(mean=fmean(values), sd=stdev(values) if len(values) > 1 else None, values=values)


class Row(BaseModel):
    model: str
    fraction: float
    train_records: int
    """This and `seconds` are means over the folds or seeds."""
    seconds: float
    precision: Spread
    recall: Spread
    f1: Spread
    accuracy: Spread
    behind: float
    """How far its mean F1 is below the best at this fraction."""
    p_value: float | None
    beyond_noise: bool | None
    """`None` for the best itself, and where noise cannot be measured."""
    params: dict[str, Any]
    """The settings in the first fold, or with the first seed."""


class Comparison(BaseModel):
    task: Task
    design: str
    method: str
    best: str
    """The model with the highest mean F1 at the largest fraction."""
    rows: list[Row]
    """The largest fraction first, and within a fraction the best first."""
    warnings: list[str]
    notice: str | None


@dataclass(frozen=True)
class Result:
    """One model in one round."""

    marks: Marks
    train_records: int
    seconds: float
    params: dict[str, Any]


Results = Mapping[str, Sequence[Result]]


def tabulate(design: Design, results: Mapping[float, Results], failures: list[str]) -> Comparison:
    """`results` has, for each fraction and model, a result for every round of the design."""
    fractions = sorted(results, reverse=True)
    rows = [row for fraction in fractions for row in _rows(design, fraction, results[fraction])]
    dataset = design.rounds[0].dataset
    return Comparison(
        task=dataset.task,
        design=design.summary,
        method=f"{design.method}, with Holm's adjustment for all pairs of models; p < {ALPHA}",
        best=rows[0].model,
        rows=rows,
        warnings=[*design.warnings, *failures],
        notice=dataset.notice,
    )


def _rows(design: Design, fraction: float, results: Results) -> Iterator[Row]:
    marks = {model: [result.marks for result in rounds] for model, rounds in results.items()}
    f1 = {model: Spread.of([each.total.f1 for each in marks[model]]) for model in results}
    ranked = sorted(results, key=lambda model: -f1[model].mean)
    # The best is known only afterwards, so every pair counts as a test that was made.
    pairs = combinations(ranked, 2)
    test = design.test
    p_values = holm({(a, b): test(marks[a], marks[b]) for a, b in pairs}) if test else {}
    for model in ranked:
        p_value = p_values.get((ranked[0], model))
        yield Row(
            model=model,
            fraction=fraction,
            train_records=round(fmean(result.train_records for result in results[model])),
            seconds=fmean(result.seconds for result in results[model]),
            precision=Spread.of([each.total.precision for each in marks[model]]),
            recall=Spread.of([each.total.recall for each in marks[model]]),
            f1=f1[model],
            accuracy=Spread.of([each.accuracy for each in marks[model]]),
            behind=f1[ranked[0]].mean - f1[model].mean,
            p_value=p_value,
            beyond_noise=None if p_value is None else p_value < ALPHA,
            params=results[model][0].params,
        )
