from copy import deepcopy

import pytest
import torch
from torch import nn

from faultlens.models import rs
from faultlens.models.checkpoints import locate, swiglu_width
from faultlens.models.presets import draft
from faultlens.models.pretrained import load_model


@pytest.fixture(params=["tiny_bert", "tiny_electra", "tiny_roberta"])
def original(request, scramble):
    model = scramble(load_model(locate(str(request.getfixturevalue(request.param))), 0.0))
    if hasattr(model, "embeddings_project"):
        # The mean that RMSNorm leaves in is 1/width of this output: slight only in a real model.
        for weights in model.embeddings_project.parameters():
            weights.data -= weights.mean(dim=0)
    return model


def batch() -> tuple[torch.Tensor, torch.Tensor]:
    return torch.randint(5, 100, (64, 16)), torch.arange(16) < torch.randint(8, 17, (64, 1))


def converted(original, sample=(), **choices):
    model = deepcopy(original)
    rs.convert(model, draft({"preset": "rs-electra", **choices}), sample)
    return model


def likeness(first, second) -> float:
    """The cosine of two models' final states on new text, mean removed."""
    ids, mask = batch()
    states = [model(ids, mask.long())[0][mask] for model in (first, second)]
    return torch.cosine_similarity(*(state - state.mean(0) for state in states)).mean().item()


def test_every_norm_and_feed_forward_block_is_replaced(original):
    kinds = [type(module) for module in converted(original).modules()]
    assert (kinds.count(nn.LayerNorm), kinds.count(rs.RMSNorm), kinds.count(rs.SwiGLU)) == (0, 5, 2)


def test_rmsnorm_changes_almost_nothing(original):
    assert likeness(original, converted(original, swiglu=False)) > 0.999


@pytest.mark.parametrize("multiple", [96, 128])
def test_swiglu_at_full_width_or_more_changes_almost_nothing(original, multiple):
    assert likeness(original, converted(original, [batch()], swiglu_multiple=multiple)) > 0.999


def test_fitting_to_a_sample_makes_up_for_most_of_the_dropped_neurons(original):
    unfitted, fitted = (converted(original, s, swiglu_multiple=1) for s in ([], [batch()]))
    assert 1 - likeness(original, fitted) < (1 - likeness(original, unfitted)) / 2


def test_swiglu_is_swish_times_a_second_branch(scramble):
    block, hidden = scramble(rs.SwiGLU(nn.Linear(4, 6), torch.arange(4), 4)), torch.randn(3, 4)
    swish = nn.functional.silu(block.beta * block.gate(hidden)) / block.beta
    torch.testing.assert_close(block(hidden), swish * block.value(hidden))


def test_the_width_is_two_thirds_rounded_up_to_the_multiple():
    widths = [swiglu_width(3072, multiple) for multiple in (64, 256, 384, 640, 1536)]
    assert widths == [2048, 2048, 2304, 2560, 3072]
