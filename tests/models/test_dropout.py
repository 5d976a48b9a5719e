from types import SimpleNamespace

import pytest
import torch

from faultlens.models import dropout
from faultlens.models.dropout import attend, drop


def test_it_drops_the_given_share_keeps_the_mean_and_differs_each_time():
    torch.manual_seed(0)
    first, second = (drop(torch.ones(400, 500), 0.2) for _ in range(2))

    assert float((first == 0).float().mean()) == pytest.approx(0.2, abs=0.005)
    assert float(first.mean()) == pytest.approx(1, abs=0.005)
    assert float(((first == 0) & (second == 0)).float().mean()) == pytest.approx(0.04, abs=0.005)


def test_attention_in_training_is_torchs_own_but_for_what_is_dropped(monkeypatch):
    monkeypatch.setattr(dropout, "drop", lambda values, rate: values)
    parts = torch.randn(3, 2, 4, 5, 8, generator=torch.Generator().manual_seed(0))
    mask = (torch.arange(5) < torch.tensor([[5], [2]]))[:, None, None, :]
    module = SimpleNamespace(is_causal=False)
    ours, torchs = (attend(module, *parts, mask, dropout=p, scaling=0.3)[0] for p in (0.1, 0.0))
    torch.testing.assert_close(ours, torchs)
