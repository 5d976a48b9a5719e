"""`train` and `tune`. Training is a sweep of one trial."""

import time
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from faultlens.api.hosting import Compute, carry_out
from faultlens.api.promotion import promote_if_no_worse
from faultlens.api.rules import register_rule
from faultlens.core.document import Dataset
from faultlens.core.errors import FaultlensError
from faultlens.core.settings import Settings
from faultlens.data.datasets import Data, listed, load_dataset
from faultlens.data.options import DEFAULTS, ReadOptions
from faultlens.models.presets import draft
from faultlens.reports.progress import say
from faultlens.reports.sweep import REPORT, write_report
from faultlens.search.budget import Budget
from faultlens.search.proposals import Proposer
from faultlens.search.run import Request, Run
from faultlens.search.space import Space, load_space
from faultlens.search.trial import Trial, winner
from faultlens.store.folder import writable_home
from faultlens.store.registry import Registry


class Best(BaseModel):
    ref: str
    live: bool
    trial: int | None = None
    dev_f1: float | None = None
    """A rule made without labels has no trial and no score."""
    params: dict[str, Any]


class TrialSummary(BaseModel):
    id: int
    state: str
    params: dict[str, Any]
    dev_f1: float | None
    seconds: float
    shortened: bool
    error: str | None


class Outcome(BaseModel):
    best: Best
    trials: list[TrialSummary] = []
    run: str | None = None
    """The folder of the run's records."""
    notice: str | None = None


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
    return _fit(space, data, dev, read, name, promote, resume, compute)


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
    return _fit(loaded, data, dev, read, name, promote, resume, compute)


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


def _fit(
    space: Space,
    data: Data,
    dev: str | Path | None,
    read: ReadOptions,
    name: str | None,
    promote: bool,
    resume: bool,
    compute: Compute,
) -> Outcome:
    task = draft(space.first).task
    home = writable_home()
    registry = Registry(home)
    name = name or task
    registry.check_name(name, task)
    dataset = load_dataset(data, task, dev, read, say)
    proposer = Proposer(space, dataset)
    if not space.search:
        for idle in sorted(key for key in space.settings if not proposer.first.applies(key)):
            say(f"{idle} has no effect on this model.")
    if promote and compute.budget:
        compute = replace(compute, budget=compute.budget.with_promotion(proposer.first, dataset))

    request = Request(name=name, space=space, fingerprint=dataset.fingerprint)
    run = Run.resume(home, request) if resume else Run.new(home, request)
    try:
        carry_out(run, proposer, dataset, compute)
    except KeyboardInterrupt:
        if run.folder.names():
            say("Interrupted. To go on from here, repeat the command with --resume.")
        raise

    best = _best(run)
    if (number := run.registered().get(best.id)) is None:
        number = registry.add(name, run.model(best))
        run.hand_over(best, number)
    version = registry.version(name, number)
    if space.search:
        write_report(run, proposer)
        say(f"Report: {run.folder}/{REPORT}")
    if promote:
        say(promote_if_no_worse(registry, name, version, dataset))
    return _outcome(run, best, version.ref, registry.live(name) == version, dataset)


def _best(run: Run) -> Trial:
    trials = run.trials()
    if best := winner(trials):
        return best
    if trials:
        raise FaultlensError(f"No trial gave a model. Trial {trials[0].id}: {trials[0].error}")
    raise FaultlensError(
        "The budget ended before the cluster had room for a trial. "
        "Run the command again with --resume, when there is room or with a longer --budget."
    )


def _outcome(run: Run, best: Trial, ref: str, live: bool, dataset: Dataset) -> Outcome:
    return Outcome(
        best=Best(
            ref=ref,
            live=live,
            trial=best.id,
            dev_f1=best.dev_f1 or 0.0,
            params=best.settings.params(),
        ),
        trials=[
            TrialSummary(params=trial.settings.params(), dev_f1=trial.dev_f1, **dict(trial))
            for trial in run.trials()
        ],
        run=str(run.folder),
        notice=dataset.notice,
    )
