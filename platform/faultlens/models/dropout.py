"""Dropout that is cheap on a CPU, where drawing masks would take a fifth of a training step."""

from functools import lru_cache
from typing import Any

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AttentionInterface, AttentionMaskInterface
from transformers.integrations.sdpa_attention import sdpa_attention_forward
from transformers.masking_utils import sdpa_mask

ATTENTION = "faultlens"
_POOL = 1 << 23


def drop(values: Tensor, rate: float) -> Tensor:
    """Each mask is a stretch of one long random mask, from a random place."""
    size = values.numel()
    if values.device.type != "cpu" or size > _POOL // 2:
        return functional.dropout(values, rate)
    start = int(torch.randint(_POOL - size, ()))
    return values * _pool(rate, values.dtype)[start : start + size].view(values.shape)


@lru_cache(maxsize=4)
def _pool(rate: float, dtype: torch.dtype) -> Tensor:
    chance = torch.rand(_POOL, generator=torch.Generator().manual_seed(0))
    return ((chance >= rate) / (1 - rate)).to(dtype)


class Dropout(nn.Dropout):
    def forward(self, values: Tensor) -> Tensor:
        return drop(values, self.p) if self.training and self.p else values


def attend(
    module: nn.Module, query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, **given: Any
) -> tuple[Tensor, None]:
    """Given dropout on a CPU, torch's own attention falls back to slow single precision."""
    if not given["dropout"] or query.device.type != "cpu":
        return sdpa_attention_forward(module, query, key, value, mask, **given)
    scores = (query * given["scaling"]) @ key.mT
    if mask is not None:
        scores = scores + torch.where(mask, 0.0, -torch.inf).to(scores.dtype)
    return (drop(scores.softmax(dim=-1), given["dropout"]) @ value).transpose(1, 2), None


def use_cheap_dropout(model: Any) -> None:
    """For an encoder with BERT's modules."""
    model.config._attn_implementation = ATTENTION
    for module in list(model.modules()):
        if isinstance(old := getattr(module, "dropout", None), nn.Dropout):
            module.dropout = Dropout(old.p).train(old.training)


AttentionInterface.register(ATTENTION, attend)
AttentionMaskInterface.register(ATTENTION, sdpa_mask)
