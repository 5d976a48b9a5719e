"""The course of a sweep, whoever runs its trials: what starts next, and what is recorded."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from faultlens.core.document import Dataset
from faultlens.search.proposals import Proposer
from faultlens.search.run import Run
from faultlens.search.trial import Trial

_LEAST_TRIAL_SECONDS = 10.0


@dataclass(frozen=True)
class Assignment:
    """What every trial of one invocation shares."""

    run: Run
    dataset: Dataset
    deadline: float | None = None


class Sweep:
    def __init__(
        self,
        assignment: Assignment,
        proposer: Proposer,
        trials: int,
        watch: Callable[[Trial], None],
    ) -> None:
        run = self._run = assignment.run
        self._proposer, self._deadline, self._watch = proposer, assignment.deadline, watch
        self._finished = run.trials()
        self._interrupted = {trial.id: trial for trial in run.unfinished()}
        taken = {trial.id for trial in self._finished}
        self.waiting = [number for number in range(trials) if number not in taken]

    def next(self) -> Trial | None:
        """`None` when the count is reached, or too little time is left for a trial to matter."""
        if not self.waiting or not self._has_time():
            return None
        number = self.waiting.pop(0)
        trial = self._interrupted.get(number) or self._proposer.propose(number, self._finished)
        self._run.start(trial)
        self._watch(trial)
        return trial

    def update(self, trial: Trial) -> None:
        if trial.state != "running":
            self._run.finish(trial)
            self._finished.append(trial)
        self._watch(trial)

    def _has_time(self) -> bool:
        durations = [trial.seconds for trial in self._finished if trial.state == "complete"]
        if self._deadline is None or not durations:
            return self._deadline is None or not self._finished or time.time() < self._deadline
        return self._deadline - time.time() > max(median(durations) / 2, _LEAST_TRIAL_SECONDS)
