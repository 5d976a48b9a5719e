import pytest
import torch

from faultlens.models.presets import draft, settle
from faultlens.training.loop import Loop
from faultlens.training.team import Team


@pytest.fixture(autouse=True)
def _single_precision(monkeypatch):
    """So that runs can be compared closely on any hardware."""
    monkeypatch.setattr(Team, "precision", torch.float32)


@pytest.fixture
def make_loop(small_datasets, tiny_electra, quick_settings):
    """Makes a loop on the small corpus: one epoch of four steps, unless told otherwise."""

    def make(preset="bert-crf", deadline=None, checkpoints=None, **choices) -> Loop:
        brief = {"encoder": str(tiny_electra), "epochs": 1, "batch_size": 32, "context_size": 8}
        choices = {"preset": preset, **quick_settings, **brief, **choices}
        dataset = small_datasets[draft(choices).task]
        return Loop(settle(choices, dataset), dataset, Team.alone(gpu=False), deadline, checkpoints)

    return make
