"""Which settings to try next. Optuna's study is rebuilt from the trial records each time."""

from collections.abc import Iterable
from math import ceil
from typing import Any

import optuna
from optuna.distributions import (
    BaseDistribution,
    CategoricalDistribution,
    FloatDistribution,
    IntDistribution,
)
from optuna.trial import TrialState
from pydantic import TypeAdapter

from faultlens.core.document import Dataset
from faultlens.core.settings import Settings
from faultlens.models.checkpoints import encoder_of
from faultlens.models.presets import draft, settle
from faultlens.search.space import Around, Dimension, Range, Space
from faultlens.search.trial import Trial

optuna.logging.set_verbosity(optuna.logging.ERROR)


class Proposer:
    def __init__(self, space: Space, dataset: Dataset) -> None:
        self._space, self._dataset = space, dataset
        self.first = settle(space.first, dataset)
        self.distributions = {
            name: _distribution(name, dimension, self.first)
            for name, dimension in space.search.items()
        }

    def candidates(self) -> list[Settings]:
        """Settings with each encoder that the search can reach, to be checked before it starts."""
        others = [
            settle({**self._space.first, name: value}, self._dataset)
            for name in ("preset", "encoder")
            if isinstance(values := self._space.search.get(name), list)
            for value in values
        ]
        return list({each.encoder: each for each in [*others, self.first]}.values())

    def propose(self, number: int, finished: Iterable[Trial]) -> Trial:
        """Trial 0 is the recommended setting. A setting is drawn only where it applies."""
        if number == 0:
            return Trial(id=0, settings=self.first)
        seed = hash((self.first.seed, number)) % 2**32
        sampler = optuna.samplers.TPESampler(seed=seed, n_startup_trials=4)
        drawn = self.study(finished, sampler=sampler).ask(self.distributions).params
        choices = {**self._space.first, **drawn}
        applies = draft(choices).applies
        return Trial(
            id=number,
            settings=settle({k: v for k, v in choices.items() if applies(k)}, self._dataset),
        )

    def study(self, trials: Iterable[Trial], **options: Any) -> optuna.Study:
        """A pruned trial counts with its best score so far, which still shows a poor region."""
        study = optuna.create_study(direction="maximize", **options)
        for trial in trials:
            params = {
                name: value
                for name, value in trial.settings.params().items()
                if name in self.distributions and _holds(self.distributions[name], value)
            }
            record = optuna.trial.create_trial(
                state=TrialState.FAIL if trial.dev_f1 is None else TrialState.COMPLETE,
                value=trial.dev_f1,
                params=params,
                distributions={name: self.distributions[name] for name in params},
                intermediate_values={round(100 * s.done): s.dev_f1 for s in trial.history},
                user_attrs={"trial": trial.id, "state": trial.state},
            )
            study.add_trial(record)
        return study


def _distribution(name: str, dimension: Dimension, first: Settings) -> BaseDistribution:
    recommended = getattr(first, name)
    if isinstance(dimension, list):
        # YAML reads 1e-3 as text; the study must hold the values that the settings will.
        kind = TypeAdapter[Any](Settings.model_fields[name].rebuild_annotation())
        choices = [kind.validate_python(choice) for choice in dimension]
        return CategoricalDistribution(_distinct(name, choices, first))
    if isinstance(dimension, Around):
        low, high = recommended / dimension.factor, recommended * dimension.factor
        dimension = Range(low=low, high=high, log=low > 0)
    if isinstance(recommended, int):
        return IntDistribution(ceil(dimension.low), int(dimension.high), log=dimension.log)
    return FloatDistribution(dimension.low, dimension.high, log=dimension.log)


def _distinct(name: str, choices: list[Any], first: Settings) -> list[Any]:
    """The choices that give different models on this encoder."""
    if first.encoder and name == "swiglu_multiple":
        checkpoint = encoder_of(first)
        return list({checkpoint.swiglu_width(m): m for m in reversed(choices)}.values())[::-1]
    if first.encoder and name == "frozen_layers":
        depth = encoder_of(first).depth
        return sorted({first.frozen_layers, *(layers for layers in choices if layers < depth)})
    return choices


def _holds(distribution: Any, value: Any) -> bool:
    if isinstance(distribution, CategoricalDistribution):
        return value in distribution.choices
    return distribution.low <= value <= distribution.high
