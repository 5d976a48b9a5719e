"""How long a run is, its learning rate along the way, and when it is scored."""

import time
from math import ceil

from faultlens.core.settings import Settings

# Kept back from a deadline for writing the model out.
_SAVING_SECONDS = 3.0


class Schedule:
    """Linear warm-up and decay. Against a deadline it shrinks, so the rate still reaches zero."""

    def __init__(
        self, settings: Settings, epoch_steps: int, deadline: float | None, least: int = 0
    ) -> None:
        """No deadline cuts the run below `least` steps."""
        self._least = least
        self.epoch_steps = epoch_steps
        self.planned = self.total = settings.epochs * epoch_steps
        self.deadline = deadline
        self.scoring_seconds = 0.0
        self._warmup = settings.warmup
        # At least once an epoch, and at each quarter of the run, where trials are compared.
        self._scorings = 4 * ceil(settings.epochs / 4)
        self._step_seconds = 0.0
        self._timed_steps = 0

    def rate(self, step: int) -> float:
        """The share of the peak learning rate for the update after `step`."""
        warmup = self._warmup * self.total
        return min((step + 1) / (warmup + 1), (self.total - step) / (self.total - warmup))

    def affordable(self, step: int, seconds: float) -> int:
        """The total that fits the deadline, given that the last step took `seconds`."""
        if self.deadline is None:
            return self.planned
        self._timed_steps += 1
        self._step_seconds += (seconds - self._step_seconds) / min(self._timed_steps, 20)
        left = self.deadline - time.time() - 1.2 * self.scoring_seconds - _SAVING_SECONDS
        return min(self.planned, max(step + int(left / self._step_seconds), step, self._least))

    def due(self, step: int, last_scored: int) -> bool:
        mark = step * self._scorings // self.total
        # A deadline moves the total, and with it a mark that has just been passed.
        spaced = 2 * (step - last_scored) * self._scorings >= self.total
        return step >= self.total or (spaced and mark > last_scored * self._scorings // self.total)

    def can_spare_scoring(self) -> bool:
        return self.deadline is None or 10 * self.scoring_seconds < self.deadline - time.time()
