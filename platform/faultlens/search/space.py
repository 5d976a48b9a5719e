"""Search spaces: which settings are fixed, and over what values the others range."""

from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import Discriminator, Field, Tag, model_validator

from faultlens.core.config import Config
from faultlens.core.errors import FaultlensError, unknown
from faultlens.core.settings import Settings
from faultlens.models.presets import draft


class Range(Config):
    low: float
    high: float
    log: bool = False

    @model_validator(mode="after")
    def _ordered(self) -> Self:
        if self.low > self.high or (self.log and self.low <= 0):
            raise ValueError("low must not exceed high, and on a log scale must be above 0")
        return self


class Around(Config):
    """From the first trial's value divided by `factor` to that value times `factor`."""

    factor: float = Field(gt=1)


def _kind(value: Any) -> str:
    if isinstance(value, list):
        return "choices"
    around = isinstance(value, Around) or (isinstance(value, dict) and "factor" in value)
    return "around" if around else "range"


Dimension = Annotated[
    Annotated[Range, Tag("range")]
    | Annotated[Around, Tag("around")]
    | Annotated[list[bool | int | float | str], Field(min_length=1), Tag("choices")],
    Discriminator(_kind),
]


class Space(Config):
    preset: str
    trials: int = Field(12, ge=1)
    settings: dict[str, Any] = Field(default_factory=dict)
    """The first trial's departures from the preset. Those not searched hold for every trial."""
    search: dict[str, Dimension] = Field(default_factory=dict)

    @property
    def first(self) -> dict[str, Any]:
        return {"preset": self.preset, **self.settings}

    def fixing(self, choices: Mapping[str, Any]) -> "Space":
        """This space with `choices` set and no longer searched. Every value in it is checked."""
        space = Space(
            preset=str(choices.get("preset", self.preset)),
            trials=self.trials,
            settings={**self.settings, **choices},
            search={name: values for name, values in self.search.items() if name not in choices},
        )
        first = draft(space.first)
        for name, dimension in space.search.items():
            for value in _extremes(name, dimension, first):
                if draft({**space.first, name: value}).task != first.task:
                    raise FaultlensError(
                        f"The preset {value} is for another task than {first.preset}. "
                        "A search space covers one task."
                    )
        return space


def shipped_spaces() -> dict[str, Path]:
    folder = Path(str(files("faultlens"))) / "search_spaces"
    return {file.stem: file for file in folder.glob("*.yaml")}


def load_space(name: str | Path) -> Space:
    shipped = shipped_spaces()
    file = shipped.get(str(name), Path(name).expanduser())
    if not file.is_file():
        if file.suffix:
            raise FaultlensError(f"There is no search space file {file}. Check the path.")
        raise unknown("search space", str(name), shipped)
    try:
        values = yaml.safe_load(file.read_bytes())
    except yaml.YAMLError as error:
        raise FaultlensError(f"{file} is not valid YAML: {error}") from None
    space = Space.parse(values, str(file))
    try:
        return space.fixing({})
    except FaultlensError as error:
        raise FaultlensError(f"{file}: {error}") from None


def _extremes(name: str, dimension: Dimension, first: Settings) -> list[Any]:
    if name not in Settings.model_fields:
        raise unknown("setting", name, Settings.model_fields)
    if isinstance(dimension, list):
        return list(dimension)
    if type(getattr(first, name)) not in (int, float):
        raise FaultlensError(f"{name} is not a number, so list its choices: {name}: [a, b].")
    return [dimension.low, dimension.high] if isinstance(dimension, Range) else []
