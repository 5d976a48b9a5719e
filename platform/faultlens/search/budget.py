"""Wall-time budgets."""

import re
from dataclasses import dataclass
from math import ceil

from faultlens.core.document import Dataset
from faultlens.core.errors import FaultlensError
from faultlens.core.settings import Settings
from faultlens.models.checkpoints import locate

_UNITS = {"s": 1, "m": 60, "h": 3600}
# Kept back for registering the winner and stopping Ray.
_CLOSING_SECONDS = 8.0
# Cautious figures for the least budget: start-up, and arithmetic a second on one core or card.
_STARTING_SECONDS = 35.0
_TEAM_SECONDS = 35.0
_CORE_FLOPS = 4e10
_GPU_FLOPS = 4e12
# Fewer updates than this leave a model that finds nothing.
_LEAST_STEPS = 40


@dataclass(frozen=True)
class Budget:
    seconds: float
    began: float

    @classmethod
    def parse(cls, budget: str | float, began: float) -> "Budget":
        if not isinstance(budget, str):
            return cls(budget, began)
        if not re.fullmatch(r"(\s*\d+(\.\d+)?\s*[smh])+\s*", budget.lower()):
            raise FaultlensError(f"--budget cannot be {budget!r}. Write it as 90s, 30m or 2h.")
        parts = re.findall(r"([\d.]+)\s*([smh])", budget.lower())
        return cls(sum(float(amount) * _UNITS[unit] for amount, unit in parts), began)

    @property
    def deadline(self) -> float:
        """When the last trial must have saved its model."""
        return self.began + self.seconds - _CLOSING_SECONDS

    def check(
        self, settings: Settings, dataset: Dataset, workers: int, cpus: int, gpu: bool
    ) -> None:
        """Refuse a budget in which the first trial could not learn and be scored."""
        speed = workers * (_GPU_FLOPS if gpu else cpus * _CORE_FLOPS)
        least = _STARTING_SECONDS + _TEAM_SECONDS * (workers > 1) + _CLOSING_SECONDS
        least += _least_arithmetic(settings, dataset) / speed
        if self.seconds < least:
            raise FaultlensError(
                f"--budget of {self.seconds:g}s is too short to train and score one model here. "
                f"Give at least {10 * ceil(least / 10)}s, or a smaller --encoder."
            )


def _least_arithmetic(settings: Settings, dataset: Dataset) -> float:
    if not settings.encoder:
        return 0.0
    checkpoint = locate(settings.encoder)
    forward = 24 * checkpoint.width**2 * checkpoint.depth
    per_character = 1.0 if dataset.language == "zh" else 0.25
    train, dev = (
        sum(len(document.text) * per_character + 2 for document in split)
        for split in (dataset.train, dataset.dev)
    )
    trained = train / len(dataset.train) * settings.batch_size * _LEAST_STEPS
    passes = 1 + 2 * (1 - settings.frozen_layers / checkpoint.depth)
    conversion = 24_000 * settings.swiglu
    return forward * (trained * passes * (2 if settings.rdrop_alpha else 1) + dev + conversion)
