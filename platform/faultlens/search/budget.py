"""Wall-time budgets."""

import re
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil

from faultlens.core.document import Dataset, Document, Language
from faultlens.core.errors import FaultlensError
from faultlens.core.settings import Settings
from faultlens.models.checkpoints import encoder_of

_UNITS = {"s": 1, "m": 60, "h": 3600}
# Kept back for registering the winner and stopping Ray.
_CLOSING_SECONDS = 8.0
# Cautious figures for starting Ray, starting Ray Train, and loading models.
_STARTING_SECONDS = 30.0
_TEAM_SECONDS = 35.0
_LOADING_SECONDS = 5.0
# Exporting a model takes about as long as its reading this many tokens.
_EXPORT_TOKENS = 12_000
# Fewer updates than this leave a model that finds nothing.
LEAST_STEPS = 40


@dataclass(frozen=True)
class Budget:
    seconds: float
    began: float
    closing: float = _CLOSING_SECONDS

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
        return self.began + self.seconds - self.closing

    def with_closing(
        self, settings: Settings, dataset: Dataset, unseen: Sequence[Document], promote: bool
    ) -> "Budget":
        """Leave time to export, calibrate and compare the winner, on this process's CPU."""
        dev, calibration = (_forward(settings, s, dataset.language) for s in (dataset.dev, unseen))
        arithmetic = _EXPORT_TOKENS * _per_token(settings) + dev + calibration
        seconds = (arithmetic + 2 * dev * promote) / flops(2, gpu=False)
        return replace(self, closing=self.closing + seconds + _LOADING_SECONDS * promote)

    def check(self, settings: Settings, dataset: Dataset, speed: float, team: bool) -> None:
        """Refuse a budget in which the first trial could not learn and be scored."""
        # What has gone on reading the data and fetching the encoder counts too.
        least = time.time() - self.began + _STARTING_SECONDS + _TEAM_SECONDS * team + self.closing
        least += _least_arithmetic(settings, dataset) / speed
        if self.seconds < least:
            raise FaultlensError(
                f"--budget of {self.seconds:g}s is too short to train and score one model here. "
                f"Give at least {10 * ceil(least / 10)}s, or a smaller --encoder."
            )


def flops(cpus: int, gpu: bool) -> float:
    """A cautious guess at one worker's arithmetic a second."""
    return 4e12 if gpu else cpus * 4e10


def _least_arithmetic(settings: Settings, dataset: Dataset) -> float:
    if not settings.encoder:
        return 0.0
    epoch, dev = (_forward(settings, s, dataset.language) for s in (dataset.train, dataset.dev))
    step = epoch / len(dataset.train) * settings.batch_size
    trained = 1 - settings.frozen_layers / encoder_of(settings).depth
    passes = (1 + 2 * trained) * (2 if settings.rdrop_alpha else 1)
    conversion = 24_000 * _per_token(settings) * settings.swiglu
    return LEAST_STEPS * step * passes + dev + conversion


def _forward(settings: Settings, documents: Sequence[Document], language: Language) -> float:
    per_character = 1.0 if language == "zh" else 0.25
    return _per_token(settings) * sum(len(each.text) * per_character + 2 for each in documents)


def _per_token(settings: Settings) -> float:
    return 2 * encoder_of(settings).layer_weights if settings.encoder else 0.0
