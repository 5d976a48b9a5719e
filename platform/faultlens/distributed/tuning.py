"""A sweep on Ray Tune: Optuna proposes trials, ASHA stops poor ones, actors stay warm."""

import io
import logging
import time
import warnings
from contextlib import redirect_stdout
from tempfile import TemporaryDirectory
from typing import Any

from ray import tune
from ray.tune.schedulers import ASHAScheduler, TrialScheduler
from ray.tune.search import Searcher

from faultlens.core.errors import FaultlensError
from faultlens.distributed.cluster import environment
from faultlens.distributed.hosts import host_trial
from faultlens.distributed.resources import Plan
from faultlens.reports.progress import say
from faultlens.search.sweep import Assignment, Sweep
from faultlens.search.trial import Trial

_SETTINGS = {
    # The run's own records are what a sweep resumes from, so Tune's files are not needed.
    "TUNE_DISABLE_AUTO_CALLBACK_LOGGERS": "1",
    # A trial reports its progress before it has a score.
    "TUNE_DISABLE_STRICT_METRIC_CHECKING": "1",
    "TUNE_DISABLE_SIGINT_HANDLER": "1",
    "TUNE_WARN_EXCESSIVE_EXPERIMENT_CHECKPOINT_SYNC_THRESHOLD_S": "0",
    "TUNE_PLACEMENT_GROUP_RECON_INTERVAL": "1",
}
# How long past its deadline a trial may take to save, when another has already given a model.
_GRACE_SECONDS = 3.0
_DIED = "Its worker died, as when a node is lost or out of memory."


class _Search(Searcher):
    """Tune's `OptunaSearch` keeps its study in snapshots, which a kill leaves behind the truth.

    A trial whose host is lost is suggested again, to Tune as a new one.
    """

    def __init__(self, sweep: Sweep) -> None:
        super().__init__()
        self._sweep = sweep
        self._latest: dict[str, Trial] = {}

    def suggest(self, trial_id: str) -> Any:
        trial = self._sweep.next()
        if trial is None:
            return None if self._latest else Searcher.FINISHED
        self._latest[trial_id] = trial
        return {"trial": trial.model_dump_json()}

    def on_trial_result(self, trial_id: str, result: dict[str, Any]) -> None:
        if trial_id in self._latest:
            trial = self._latest[trial_id] = _record(result)
            if trial.state != "running":
                del self._latest[trial_id]
            self._sweep.update(trial)

    def on_trial_complete(
        self, trial_id: str, result: dict[str, Any] | None = None, error: bool = False
    ) -> None:
        if trial_id not in self._latest:
            return
        latest = self._latest.pop(trial_id)
        trial = _record(result) if result else latest
        if trial.state != "running":
            self._sweep.update(trial)
        elif trial.history and not trial.leading and not error:
            self._sweep.update(trial.changed(state="pruned"))
        elif self._sweep.lose(trial, reason := trial.error or _DIED):
            say(f"trial {trial.id} stopped   {reason} It goes on as soon as there is room.")

    @property
    def making_first_model(self) -> bool:
        seated = any(trial.seats for trial in self._latest.values())
        return seated and not self._sweep.has_model

    def save_to_dir(self, *_: Any, **__: Any) -> None:
        """All state is in the run's folder."""

    def __getstate__(self) -> dict[str, Any]:
        return {}


class _Pruning(ASHAScheduler):
    """Trials are compared at a quarter and at half of their own schedules."""

    def __init__(self) -> None:
        super().__init__("percent", "dev_f1", "max", max_t=100, grace_period=25, reduction_factor=2)

    def on_trial_result(self, tune_controller: Any, trial: Any, result: dict[str, Any]) -> str:
        record = _record(result)
        if record.state != "running" or not record.history or record.history[-1].done >= 1:
            return TrialScheduler.CONTINUE
        standing = {"percent": 100 * record.history[-1].done, "dev_f1": record.dev_f1}
        decision = super().on_trial_result(tune_controller, trial, standing)
        return TrialScheduler.CONTINUE if record.id == 0 or record.leading else decision

    def on_trial_complete(self, tune_controller: Any, trial: Any, result: dict[str, Any]) -> None:
        self.on_trial_remove(tune_controller, trial)


class _Overtime(tune.Stopper):
    """Trials keep the deadline themselves. This ends those that are still waiting for a node."""

    def __init__(self, deadline: float | None, search: _Search) -> None:
        self._deadline, self._search = deadline, search

    def __call__(self, trial_id: str, result: dict[str, Any]) -> bool:
        return False

    def stop_all(self) -> bool:
        late = self._deadline is not None and time.time() > self._deadline + _GRACE_SECONDS
        return late and not self._search.making_first_model


def run_sweep(sweep: Sweep, assignment: Assignment, plan: Plan) -> None:
    # A trial that only drives Ray Train takes no CPU, or such trials could starve their workers.
    resources = plan.worker if plan.workers == 1 else {"CPU": 0, "memory": 1e6}
    trainable = tune.with_parameters(host_trial, assignment=assignment, plan=plan)
    search = _Search(sweep)
    logging.getLogger("ray.tune").setLevel(logging.CRITICAL)
    with (
        TemporaryDirectory() as scratch,
        environment({**_SETTINGS, "TUNE_MAX_PENDING_TRIALS_PG": str(plan.concurrent)}),
        redirect_stdout(io.StringIO()),
        warnings.catch_warnings(action="ignore"),
    ):
        tuner = tune.Tuner(
            tune.with_resources(trainable, tune.PlacementGroupFactory([resources])),
            tune_config=tune.TuneConfig(
                search_alg=search,
                scheduler=_Pruning(),
                num_samples=-1,
                max_concurrent_trials=plan.concurrent,
                reuse_actors=plan.workers == 1,
                trial_dirname_creator=lambda trial: trial.trial_id,
            ),
            run_config=tune.RunConfig(
                storage_path=scratch, stop=_Overtime(assignment.deadline, search), verbose=0
            ),
        )
        try:
            tuner.fit()
        except tune.TuneError as error:
            # Tune wraps whatever a searcher raises.
            if isinstance(error.__context__, FaultlensError):
                raise error.__context__ from None
            raise


def _record(result: dict[str, Any]) -> Trial:
    return Trial.model_validate_json(result["trial"])
