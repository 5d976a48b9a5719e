"""Carrying out one trial, in whichever process hosts it."""

import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from faultlens.core.errors import FaultlensError
from faultlens.search.budget import LEAST_STEPS
from faultlens.search.sweep import Assignment
from faultlens.search.trial import Scored, Trial, winner
from faultlens.store.card import write_card
from faultlens.store.folder import Folder
from faultlens.training.fitting import Fitting, OneShot
from faultlens.training.loop import Loop
from faultlens.training.team import Team


def attempt(trial: Trial, assignment: Assignment, team: Team) -> Iterator[Trial]:
    """The trial's record as it changes. Every worker yields at the same steps."""
    run, dataset, settings = assignment.run, assignment.dataset, trial.settings
    began = time.time()
    try:
        if not run.folder.names():
            raise FaultlensError(
                f"A worker cannot see {run.folder}. Set FAULTLENS_HOME to an s3:// URI, "
                "or to a folder that every node mounts."
            )
        # On an overloaded machine, a late first model is better than a useless one going live.
        least = LEAST_STEPS if trial.id == 0 else 0
        fitting: Fitting = (
            Loop(settings, dataset, team, assignment.deadline, run.checkpoints(trial), least)
            if settings.neural
            else OneShot(settings, dataset)
        )
        for progress in fitting.run():
            trial = trial.changed(done=progress.done, seconds=time.time() - began)
            if progress.scored and fitting.best:
                best = winner(run.trials())
                trial = trial.changed(
                    history=tuple(
                        Scored(done=done, epoch=epoch, dev_f1=f1)
                        for done, epoch, f1 in fitting.history
                    ),
                    leading=best is None or fitting.best.f1 > (best.dev_f1 or 0.0),
                    shortened=progress.shortened,
                )
            yield trial
    except (FaultlensError, FloatingPointError) as error:
        # These strike all workers alike. Any other must reach the host, which ends the rest.
        yield trial.failed(error)
        return
    if trial.leading and team.leads and fitting.best:
        with TemporaryDirectory() as model:
            fitting.save(Path(model))
            write_card(Path(model), settings, dataset, fitting.best)
            Folder.at(model).copy_to(run.model(trial))
    yield trial.changed(state="complete", done=1.0, seconds=time.time() - began)
