"""A Transformer over words, with Shaw's relative positions or with absolute ones."""

import torch
from torch import Tensor, nn

from faultlens.core.settings import Settings


class Attention(nn.Module):
    """With `k`, a learned key and value for each distance up to ±k join the usual ones."""

    def __init__(self, size: int, heads: int, k: int | None, dropout: float) -> None:
        super().__init__()
        self.heads, self.k = heads, k
        self.project = nn.Linear(size, 3 * size)
        self.merge = nn.Linear(size, size)
        self.dropout = nn.Dropout(dropout)
        if k is not None:
            self.distance_keys = nn.Parameter(torch.randn(2 * k + 1, size // heads) * 0.1)
            self.distance_values = nn.Parameter(torch.randn(2 * k + 1, size // heads) * 0.1)

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        """[batch, words, size] -> [batch, words, size]"""
        parts = self.project(hidden).unflatten(-1, (3, self.heads, -1))
        query, key, value = parts.permute(2, 0, 3, 1, 4)  # each [batch, heads, words, head size]
        query = query * query.shape[-1] ** -0.5
        scores = query @ key.transpose(2, 3)
        if self.k is not None:
            places = torch.arange(hidden.shape[1], device=hidden.device)
            distance = (places - places[:, None]).clamp(-self.k, self.k) + self.k  # [words, words]
            scores = scores + torch.einsum("bhid,ild->bhil", query, self.distance_keys[distance])
        weights = self.dropout(scores.masked_fill(~mask[:, None, None, :], -torch.inf).softmax(-1))
        mixed = weights @ value
        if self.k is not None:
            mixed = mixed + torch.einsum("bhil,ild->bhid", weights, self.distance_values[distance])
        return self.merge(mixed.transpose(1, 2).flatten(2))


class Block(nn.Module):
    """Pre-norm, with both branches closed at first: it starts as the identity."""

    def __init__(self, attention: Attention, size: int, inner: int, dropout: float) -> None:
        super().__init__()
        self.attention_norm = nn.LayerNorm(size)
        self.attention = attention
        narrow = nn.Linear(inner, size)
        self.feed_forward = nn.Sequential(
            nn.LayerNorm(size), nn.Linear(size, inner), nn.GELU(), narrow
        )
        self.dropout = nn.Dropout(dropout)
        for parameter in (*attention.merge.parameters(), *narrow.parameters()):
            nn.init.zeros_(parameter)

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        hidden = hidden + self.dropout(self.attention(self.attention_norm(hidden), mask))
        return hidden + self.dropout(self.feed_forward(hidden))


class Transformer(nn.Module):
    def __init__(self, size: int, settings: Settings) -> None:
        super().__init__()
        self.size = size
        relative = settings.positions == "relative"
        k = settings.relative_k if relative else None
        self.places = None if relative else nn.Parameter(torch.zeros(settings.max_tokens, size))
        self.blocks = nn.ModuleList(
            Block(
                Attention(size, settings.context_heads, k, settings.dropout),
                size,
                4 * settings.context_size,
                settings.dropout,
            )
            for _ in range(settings.context_layers)
        )
        self.norm = nn.LayerNorm(size)

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        """[batch, words, size] -> [batch, words, size]"""
        if self.places is not None:
            hidden = hidden + self.places[: hidden.shape[1]]
        for block in self.blocks:
            hidden = block(hidden, mask)
        return self.norm(hidden)
