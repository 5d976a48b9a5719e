"""A preset with some settings changed, written as `xlnet-r:positions=absolute,rdrop_alpha=0`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from faultlens.core.errors import FaultlensError
from faultlens.core.settings import Settings
from faultlens.models.presets import draft
from faultlens.search.space import Space


@dataclass(frozen=True)
class Variant:
    name: str
    choices: dict[str, Any]

    @classmethod
    def parse(cls, name: str, shared: Mapping[str, Any]) -> "Variant":
        """Its own settings go over the `shared` ones, and each must change something."""
        preset, colon, listed = name.partition(":")
        pairs = listed.split(",") if colon else []
        if not all("=" in pair for pair in pairs):
            raise FaultlensError(
                f"{name}: write PRESET:key=value,key=value, as in xlnet-r:rdrop_alpha=0."
            )
        own = {key.strip(): v.strip() for key, v in (pair.split("=", 1) for pair in pairs)}
        variant = cls(name, {**shared, **own, "preset": preset})
        settings = variant.draft
        for idle in (key for key in own if key == "preset" or not settings.applies(key)):
            raise FaultlensError(f"{name}: {idle} has no effect on this model. Leave it out.")
        return variant

    @property
    def draft(self) -> Settings:
        return draft(self.choices)

    def space(self, seed_offset: int) -> Space:
        """The space of one trial, with a seed that much after the variant's own."""
        seed = (self.draft.seed + seed_offset) % 2**32
        return Space(preset=self.draft.preset, trials=1).fixing({**self.choices, "seed": seed})


def parse_variants(names: Sequence[str], shared: Mapping[str, Any]) -> list[Variant]:
    """Distinct variants for one task."""
    if not names:
        raise FaultlensError("There is nothing to compare. Name presets, such as logreg svm.")
    variants = [Variant.parse(name, shared) for name in names]
    first = variants[0]
    for variant in variants:
        if names.count(variant.name) > 1:
            raise FaultlensError(f"{variant.name} is named twice. Name each model once.")
        if variant.draft.task != first.draft.task:
            raise FaultlensError(
                f"{first.name} is a {first.draft.task} model, and {variant.name} is a "
                f"{variant.draft.task} model. Compare models of one task."
            )
    return variants
