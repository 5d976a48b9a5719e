"""A trial's record. A running trial reports copies of it; the last one is kept."""

from collections.abc import Iterable
from typing import Any, Literal

from faultlens.core.config import Config
from faultlens.core.settings import Settings


class Scored(Config):
    done: float
    epoch: float
    dev_f1: float


class Seat(Config):
    """Where one of a trial's workers ran."""

    device: str
    threads: int
    node: str | None = None
    gpus: tuple[str, ...] = ()


class Trial(Config):
    id: int
    settings: Settings
    state: Literal["running", "complete", "pruned", "failed"] = "running"
    done: float = 0.0
    history: tuple[Scored, ...] = ()
    seconds: float = 0.0
    shortened: bool = False
    """Whether the budget cut its schedule."""
    leading: bool = False
    """Whether it beat every finished trial when last scored. Only such a trial saves a model."""
    seats: tuple[Seat, ...] = ()
    error: str | None = None

    @property
    def dev_f1(self) -> float | None:
        """Its best score, which is that of the weights it keeps."""
        if self.state == "failed":
            return None
        return max((scored.dev_f1 for scored in self.history), default=None)

    def changed(self, **values: Any) -> "Trial":
        return self.model_copy(update=values)

    def failed(self, error: object) -> "Trial":
        return self.changed(state="failed", leading=False, error=str(error) or repr(error))


def winner(trials: Iterable[Trial]) -> Trial | None:
    """The best of the trials that saved a model, and of equals the earliest."""
    saved = [trial for trial in trials if trial.state == "complete" and trial.leading]
    return max(saved, key=lambda trial: (trial.dev_f1, -trial.id), default=None)
