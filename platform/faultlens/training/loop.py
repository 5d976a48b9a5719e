"""The one training loop. Its hosts differ only in the team that they give it."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import astuple
from functools import partial
from math import ceil
from pathlib import Path

import torch
from torch import Tensor

from faultlens.analysis.scoring import score
from faultlens.core.document import Dataset, Document
from faultlens.core.scores import Counts
from faultlens.core.settings import Settings
from faultlens.encoding.codecs import Example
from faultlens.encoding.windows import by_token_budget
from faultlens.inference.predictor import TORCH_TOKENS, NeuralPredictor
from faultlens.store.folder import Folder
from faultlens.training.batches import PASS_TOKENS, epoch_batches, tokens
from faultlens.training.checkpoints import read_checkpoint, write_checkpoint
from faultlens.training.fitting import Progress
from faultlens.training.objective import Objective, make_optimizer
from faultlens.training.schedule import Schedule
from faultlens.training.start import prepare
from faultlens.training.team import Team

CHECKPOINT_SECONDS = 120.0
REPORT_SECONDS = 1.0


class Loop:
    def __init__(
        self,
        settings: Settings,
        dataset: Dataset,
        team: Team,
        deadline: float | None = None,
        checkpoints: Folder | None = None,
        least_steps: int = 0,
    ) -> None:
        self._settings, self._dataset, self._team = settings, dataset, team
        self._checkpoints = checkpoints
        start = prepare(settings, dataset)
        self._examples, self._cache = start.examples, start.cache
        # transformers loads an encoder with its dropout off.
        self.network = start.network.to(team.device).train()
        lower = partial(self._cache.lower, self.network, team.precision)
        self._objective = team.replicate(Objective(self.network, settings.rdrop_alpha, lower))
        self._optimizer = make_optimizer(self.network, settings)
        epoch_steps = ceil(len(self._examples) / settings.batch_size)
        self._schedule = Schedule(settings, epoch_steps, deadline, least_steps)

        self.step = self._scored_step = self._improved_step = 0
        self.best: Counts | None = None
        self.history: list[tuple[float, float, float]] = []
        self._best_weights: dict[str, Tensor] = {}
        if checkpoints:
            self._restore(checkpoints)

    def run(self) -> Iterator[Progress]:
        schedule = self._schedule
        if schedule.deadline:
            self._estimate_scoring()
        reported = saved = time.time()
        for batch in self._batches():
            began = time.time()
            self._update(batch)
            now = time.time()
            # Clocks differ, so whatever depends on one is the leader's decision.
            schedule.total, spare, report, save = self._team.gather(
                (
                    schedule.affordable(self.step, now - began),
                    schedule.can_spare_scoring(),
                    now - reported >= REPORT_SECONDS,
                    now - saved >= CHECKPOINT_SECONDS,
                )
            )[0]
            last = self.step >= schedule.total
            scores = last or (spare and schedule.due(self.step, self._scored_step))
            if scores:
                self._validate()
                last = last or self._stalled()
            if save and not last:
                self._checkpoint()
                saved = time.time()
            if report or scores:
                yield Progress(
                    self.step / schedule.total, scores, schedule.total < schedule.planned
                )
                reported = time.time()
            if last:
                return

    def save(self, model: Path) -> None:
        self.network.load_state_dict(self._best_weights, strict=False)
        self.network.save(model)

    def _batches(self) -> Iterator[list[Example]]:
        settings = self._settings
        first, skip = divmod(self.step, self._schedule.epoch_steps)
        for epoch in range(first, settings.epochs):
            yield from epoch_batches(self._examples, settings.batch_size, settings.seed, epoch)[
                skip:
            ]
            skip = 0

    def _update(self, batch: list[Example]) -> None:
        """Workers share each batch, so their number changes the speed and not the updates."""
        team = self._team
        # Seeded by step, so that a resumed run needs no saved random state.
        torch.manual_seed(hash((self._settings.seed, self.step, team.rank)))
        share = batch[team.rank :: team.size]
        # A worker with no share still joins the exchange of gradients, and adds nothing to it.
        weight = bool(share) * team.size / sum(len(example.targets) for example in batch)
        share = share or batch[:1]
        parts = list(by_token_budget([tokens(e) for e in share], PASS_TOKENS[team.device.type]))
        if not self.network.training:
            self.network.train()
        for part in parts:
            with team.accumulating(self._objective, more=part is not parts[-1]):
                with team.autocast():
                    loss = self._objective([share[index] for index in part])
                (loss * weight).backward()

        if not torch.nn.utils.clip_grad_norm_(self._trained().values(), 1.0).isfinite():
            raise FloatingPointError(f"Training diverged at step {self.step}; lower the rates.")
        for group in self._optimizer.param_groups:
            group["lr"] = group["peak_lr"] * self._schedule.rate(self.step)
        self._optimizer.step()
        self._optimizer.zero_grad()
        self.step += 1

    def _score(self, documents: Sequence[Document]) -> Counts:
        """In training's own precision, so that it shares the cache of frozen layers."""
        network = self.network.ready()
        lower = partial(self._cache.lower, network, self._team.precision)
        budget = TORCH_TOKENS[self._team.device.type]
        predictor = NeuralPredictor(network.codec, partial(network.score, lower=lower), budget)
        with self._team.autocast():
            return score(predictor, self._dataset.task, documents)

    def _own_dev(self) -> Sequence[Document]:
        return self._dataset.dev[self._team.rank :: self._team.size]

    def _estimate_scoring(self) -> None:
        dev = self._own_dev()
        characters = sum(len(document.text) for document in dev)
        stride = max(characters // 2000, 1)
        began = time.time()
        self._score(dev[::stride])
        self._schedule.scoring_seconds = (time.time() - began) * min(stride, len(dev))

    def _validate(self) -> None:
        schedule, began = self._schedule, time.time()
        dev = sum(self._team.gather(self._score(self._own_dev())), Counts())
        schedule.scoring_seconds = time.time() - began
        self.history.append((self.step / schedule.total, self.step / schedule.epoch_steps, dev.f1))
        self._scored_step = self.step
        # A model that has yet to find anything has not stalled.
        if self.best is None or dev.f1 > self.best.f1 or not self.best.f1:
            self._improved_step = self.step
        if self.best is None or dev.f1 >= self.best.f1:
            self.best = dev
            self._best_weights = {
                name: weights.detach().to("cpu", copy=True)
                for name, weights in self._trained().items()
            }

    def _stalled(self) -> bool:
        waited = (self.step - self._improved_step) / self._schedule.epoch_steps
        return waited >= self._settings.patience

    def _trained(self) -> dict[str, Tensor]:
        return {name: p for name, p in self.network.named_parameters() if p.requires_grad}

    def _checkpoint(self) -> None:
        if self._checkpoints and self._team.leads:
            state = {
                "steps": (self.step, self._scored_step, self._improved_step),
                "weights": {name: weights.detach() for name, weights in self._trained().items()},
                "optimizer": self._optimizer.state_dict(),
                "best": self.best and astuple(self.best),
                "history": self.history,
                "best_weights": self._best_weights,
            }
            write_checkpoint(self._checkpoints, self.step, state)

    def _restore(self, checkpoints: Folder) -> None:
        if state := read_checkpoint(checkpoints):
            self.step, self._scored_step, self._improved_step = state["steps"]
            self.network.load_state_dict(state["weights"], strict=False)
            self._optimizer.load_state_dict(state["optimizer"])
            self.best = state["best"] and Counts(*state["best"])
            self.history, self._best_weights = state["history"], state["best_weights"]
