"""What `train` and `tune` return."""

from typing import Any

from pydantic import BaseModel

from faultlens.search.run import Run
from faultlens.search.trial import Trial
from faultlens.store.registry import Version


class Best(BaseModel):
    ref: str
    live: bool
    trial: int | None = None
    dev_f1: float | None = None
    """A rule made without labels has no trial and no score."""
    params: dict[str, Any]


class TrialSummary(BaseModel):
    id: int
    state: str
    params: dict[str, Any]
    dev_f1: float | None
    seconds: float
    shortened: bool
    error: str | None


class Against(BaseModel):
    """A student beside its teacher, both as served here, on dev records that neither saw."""

    ref: str
    records: int
    dev_f1: float
    student_dev_f1: float
    speedup: float


class Outcome(BaseModel):
    best: Best
    trials: list[TrialSummary] = []
    run: str | None = None
    """The folder of the run's records."""
    notice: str | None = None
    teacher: Against | None = None


def outcome_of(run: Run, best: Trial, version: Version, live: bool) -> Outcome:
    """The winner's score is that of the form in which it is served."""
    served = version.card.dev.f1 if version.card.dev else None
    return Outcome(
        best=Best(
            ref=version.ref,
            live=live,
            trial=best.id,
            dev_f1=served,
            params=best.settings.params(),
        ),
        trials=[
            TrialSummary(
                params=trial.settings.params(),
                dev_f1=served if trial == best else trial.dev_f1,
                **dict(trial),
            )
            for trial in run.trials()
        ],
        run=str(run.folder),
        notice=version.card.data.notice,
    )
