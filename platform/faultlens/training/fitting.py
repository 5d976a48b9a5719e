"""Fitting any preset, as a run of progress reports that ends in a model folder."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from faultlens.analysis.scoring import score
from faultlens.core.document import CAUSAL, Dataset
from faultlens.core.scores import Counts
from faultlens.core.settings import Settings
from faultlens.models.keywords import Keywords


@dataclass(frozen=True)
class Progress:
    done: float
    """The share of the run that is over."""
    scored: bool
    shortened: bool = False
    """Whether a deadline has cut the schedule."""


class Fitting(Protocol):
    best: Counts | None
    history: list[tuple[float, float, float]]
    """The share done, the epoch and the dev F1 at each scoring."""

    def run(self) -> Iterator[Progress]: ...

    def save(self, model: Path) -> None:
        """Write the model that scored `best`."""


class OneShot:
    """The fitting of a model that has no steps."""

    def __init__(self, settings: Settings, dataset: Dataset) -> None:
        self._settings, self._dataset = settings, dataset
        self.best: Counts | None = None
        self.history: list[tuple[float, float, float]] = []

    def run(self) -> Iterator[Progress]:
        from faultlens.models.classic import Classic

        train = self._dataset.train
        self._model: Classic | Keywords = Keywords()
        if self._settings.family != "keywords":
            causal = [document.label == CAUSAL for document in train]
            self._model = Classic.fit(self._settings, [d.text for d in train], causal)
        self.best = score(self._model, self._dataset.task, self._dataset.dev)
        self.history = [(1.0, 1.0, self.best.f1)]
        yield Progress(1.0, scored=True)

    def save(self, model: Path) -> None:
        if not isinstance(self._model, Keywords):
            self._model.save(model)
