"""A run's trial records as one offline page, and as a study that optuna-dashboard opens."""

from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from optuna.storages import JournalStorage
from optuna.storages.journal import JournalFileBackend

from faultlens.core.errors import FaultlensError
from faultlens.reports import sweep_charts as charts
from faultlens.reports.templating import TEMPLATES
from faultlens.search.importance import LEAST_TRIALS, importances, tried
from faultlens.search.proposals import Proposer
from faultlens.search.run import Run
from faultlens.search.trial import Trial, winner
from faultlens.store.card import TrainingData, read_card
from faultlens.store.registry import Registry

REPORT = "report.html"
STUDY = "study.log"

TEMPLATES.filters["show"] = charts.show


def write_report(run: Run, proposer: Proposer) -> None:
    """Put the page and the study in the run's folder, in place of any earlier ones."""
    run.folder.write(REPORT, render(run))
    # Optuna appends and locks, which an object store cannot.
    with TemporaryDirectory() as scratch:
        journal = Path(scratch, STUDY)
        storage = JournalStorage(JournalFileBackend(str(journal)))
        proposer.study(run.trials(), storage=storage, study_name=run.id)
        run.folder.write(STUDY, journal.read_text(encoding="utf-8"))


def render(run: Run) -> str:
    """The page. It has no script, and fetches nothing."""
    trials = run.trials()
    scored = [trial for trial in trials if trial.dev_f1 is not None]
    best = winner(trials)
    search = run.request.space.search
    measured = importances(search, scored)
    return TEMPLATES.get_template("sweep.html").render(
        run=run,
        trials=sorted(trials, key=lambda t: (t != best, t.dev_f1 is None, -(t.dev_f1 or 0.0))),
        scored=scored,
        best=best,
        version=best and run.registered().get(best.id),
        data=best and _data(run, best),
        history=scored and charts.history(scored),
        curves=charts.curves(scored),
        importances=measured,
        panels={
            name: charts.against(name, search[name], tried(name, scored))
            for name in (*measured, *search)
            if tried(name, scored)
        },
        least_trials=LEAST_TRIALS,
    )


def _data(run: Run, best: Trial) -> TrainingData | None:
    """Only the winner's card describes the data, and it moves when the winner is registered."""
    number = run.registered().get(best.id)
    model = Registry(run.home).version(run.request.name, number).folder if number else None
    with suppress(FaultlensError):
        return read_card(model or run.model(best)).data
    return None
