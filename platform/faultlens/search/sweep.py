"""The course of a sweep, whoever runs its trials: what starts next, and what is recorded."""

import time
from bisect import insort
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from statistics import median

from faultlens.core.document import Dataset
from faultlens.search.proposals import Proposer
from faultlens.search.run import Run
from faultlens.search.trial import Trial, winner

_LEAST_TRIAL_SECONDS = 10.0
# A lost node and a trial that is too large for its memory look alike, so the tries are counted.
TRIES = 4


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
        run.tidy()
        self._finished = run.trials()
        self._started = {trial.id: trial for trial in run.unfinished()}
        self._losses: Counter[int] = Counter()
        taken = {trial.id for trial in self._finished}
        self.waiting = [number for number in range(trials) if number not in taken]

    def next(self) -> Trial | None:
        """`None` when the count is reached, or too little time is left for a trial to matter."""
        if not self.waiting or not self._has_time():
            return None
        number = self.waiting.pop(0)
        if number not in self._started:
            self._started[number] = self._proposer.propose(number, self._finished)
            self._run.start(self._started[number])
        self._watch(self._started[number])
        return self._started[number]

    def update(self, trial: Trial) -> None:
        if trial.state != "running":
            self._run.finish(trial)
            self._finished.append(trial)
        self._watch(trial)

    def lose(self, trial: Trial, reason: str) -> bool:
        """Its host is gone. Returns whether it will go on from its checkpoint, ahead of others."""
        self._losses[trial.id] += 1
        if self._losses[trial.id] == TRIES:
            self.update(trial.failed(f"{reason} It was tried {TRIES} times."))
            return False
        insort(self.waiting, trial.id)
        return True

    @property
    def has_model(self) -> bool:
        return winner(self._finished) is not None

    def _has_time(self) -> bool:
        durations = [trial.seconds for trial in self._finished if trial.state == "complete"]
        if self._deadline is None or not durations:
            return self._deadline is None or not self._finished or time.time() < self._deadline
        return self._deadline - time.time() > max(median(durations) / 2, _LEAST_TRIAL_SECONDS)
