"""`train` and `tune`. Training is a sweep of one trial."""

import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from faultlens.api.fitting import Order, fit
from faultlens.api.hosting import Compute
from faultlens.api.outcome import Best, Outcome
from faultlens.api.rules import register_rule
from faultlens.core.document import RECALL
from faultlens.core.errors import FaultlensError
from faultlens.core.settings import Settings
from faultlens.data.datasets import Data, listed
from faultlens.data.options import DEFAULTS, ReadOptions
from faultlens.models.presets import draft
from faultlens.reports.progress import say
from faultlens.search.budget import Budget
from faultlens.search.space import Space, load_space
from faultlens.store.folder import writable_home
from faultlens.store.registry import Registry


def train(
    preset: str,
    data: Data | None = None,
    dev: str | Path | None = None,
    *,
    encoder: str | Path | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    name: str | None = None,
    promote: bool = False,
    resume: bool = False,
    recall: float = RECALL,
    workers: int = 1,
    gpu: bool | None = None,
    address: str | None = None,
    read: ReadOptions = DEFAULTS,
) -> Outcome:
    """Train one model and register it. `keywords` needs no data, and `glossary` takes terms."""
    space = Space(preset=preset, trials=1).fixing(choices(settings, encoder, seed))
    drafted = draft(space.first)
    if data is None or drafted.family == "glossary":
        return _make_rule(drafted, listed(data), dev, read, name, promote)
    compute = Compute(1, workers, gpu, address)
    return fit(space, Order(data, dev, read, name, promote, resume, recall), compute)


def tune(
    space: str | Path,
    data: Data,
    dev: str | Path | None = None,
    *,
    trials: int | None = None,
    budget: str | float | None = None,
    began: float | None = None,
    encoder: str | Path | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    name: str | None = None,
    promote: bool = False,
    resume: bool = False,
    recall: float = RECALL,
    workers: int = 1,
    gpu: bool | None = None,
    address: str | None = None,
    read: ReadOptions = DEFAULTS,
) -> Outcome:
    """Search a space and register the winner. `budget` counts from `began`, by default now."""
    limit = None if budget is None else Budget.parse(budget, began or time.time())
    if trials is not None and trials < 1:
        raise FaultlensError(f"--trials cannot be {trials}. Give 1 or more.")
    loaded = load_space(space).fixing(choices(settings, encoder, seed))
    compute = Compute(trials or loaded.trials, workers, gpu, address, limit)
    return fit(loaded, Order(data, dev, read, name, promote, resume, recall), compute)


def choices(
    settings: Mapping[str, Any] | None, encoder: str | Path | None, seed: int | None
) -> dict[str, Any]:
    named = {"encoder": None if encoder is None else str(encoder), "seed": seed}
    return {**(settings or {}), **{key: v for key, v in named.items() if v is not None}}


def _make_rule(
    settings: Settings,
    terms: list[str | Path],
    dev: str | Path | None,
    read: ReadOptions,
    name: str | None,
    promote: bool,
) -> Outcome:
    if settings.family not in ("keywords", "glossary"):
        raise FaultlensError(
            f"{settings.preset} learns from labelled data. Give some with --data, "
            "or use a preset that needs none: keywords or glossary."
        )
    if dev is not None:
        raise FaultlensError(
            f"--dev {dev}: a rule is made without dev data. "
            "Leave it out, and score the rule with `faultlens evaluate`."
        )
    if len(terms) > 1:
        raise FaultlensError("A glossary is made from one table of terms. Give --data once.")
    registry, name = Registry(writable_home()), name or settings.task
    version = register_rule(registry, name, settings, terms[0] if terms else None, read)
    live = registry.live(name)
    if promote and live != version:
        say(f"{live.ref} stays live: there is no dev data on which to compare {version.ref}.")
    return Outcome(best=Best(ref=version.ref, live=live == version, params=settings.params()))
