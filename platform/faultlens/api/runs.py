"""The runs that `train` and `tune` have left, finished or not."""

from pathlib import Path

from pydantic import BaseModel

from faultlens.core.errors import FaultlensError, unknown
from faultlens.data.output import replacing
from faultlens.reports.sweep import render
from faultlens.search.run import Run
from faultlens.search.trial import winner
from faultlens.store.folder import home


class RunSummary(BaseModel):
    id: str
    preset: str
    trials: int
    """How many have ended."""
    dev_f1: float | None
    ref: str | None
    """The version that its winner became."""
    folder: str


def list_runs() -> list[RunSummary]:
    """The oldest first."""
    return [_summary(run) for run in Run.all(home())]


def report_run(run: str | None = None, *, output: str | Path) -> RunSummary:
    """Write the page of a run, by default the latest, from the trials that it has so far."""
    runs = {each.id: each for each in Run.all(home())}
    if not runs:
        raise FaultlensError(f"There are no runs in {home()}. Make one with `faultlens tune`.")
    name = max(runs) if run is None else Path(run).name
    if name not in runs:
        raise unknown("run", name, runs)
    with replacing(output) as file:
        file.write_text(render(runs[name]), encoding="utf-8")
    return _summary(runs[name])


def _summary(run: Run) -> RunSummary:
    trials = run.trials()
    best = winner(trials)
    number = run.registered().get(best.id) if best else None
    return RunSummary(
        id=run.id,
        preset=run.request.space.preset,
        trials=len(trials),
        dev_f1=best.dev_f1 if best else None,
        ref=f"{run.request.name}:{number}" if number else None,
        folder=str(run.folder),
    )
