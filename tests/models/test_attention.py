from itertools import product

import pytest
import torch

from faultlens.models.attention import Attention, Transformer
from faultlens.models.presets import draft


def attend_by_loops(attention: Attention, hidden: torch.Tensor) -> torch.Tensor:
    """Shaw et al.'s equations, for one unpadded [words, size] sentence."""
    words, k = len(hidden), attention.k
    query, key, value = attention.project(hidden).view(words, 3, attention.heads, -1).unbind(1)
    mixed = torch.zeros_like(value)
    for i, head in product(range(words), range(attention.heads)):
        keys, values = key[:, head].clone(), value[:, head].clone()
        for j in range(words if k else 0):
            distance = max(-k, min(k, j - i))
            keys[j] += attention.distance_keys[distance + k]
            values[j] += attention.distance_values[distance + k]
        weights = (keys @ query[i, head] / keys.shape[1] ** 0.5).softmax(0)
        mixed[i, head] = weights @ values
    return attention.merge(mixed.flatten(1))


@pytest.mark.parametrize("k", [None, 1, 2, 15])
def test_attention_agrees_with_loops_and_ignores_padding(k, scramble):
    attention, hidden = scramble(Attention(12, 3, k, 0.0), 0.3), torch.randn(2, 7, 12)
    mask = torch.arange(7) < torch.tensor([[7], [4]])
    found = attention(hidden, mask)
    for row, real in enumerate(mask):
        torch.testing.assert_close(found[row, real], attend_by_loops(attention, hidden[row, real]))


@pytest.mark.parametrize("positions", ["relative", "absolute"])
def test_a_new_transformer_only_normalises_what_it_is_given(positions):
    settings = draft({"preset": "xlnet-r", "positions": positions, "context_layers": 12})
    hidden, mask = torch.randn(1, 5, 16), torch.ones(1, 5, dtype=torch.bool)
    found = Transformer(16, settings)(hidden, mask)
    torch.testing.assert_close(found, torch.layer_norm(hidden, [16]))
