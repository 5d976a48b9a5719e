"""Heads: scores from vectors, and a loss from scores. Losses are sums, in single precision."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional
from torchcrf import CRF

from faultlens.encoding.codecs.causal import CERTAIN
from faultlens.encoding.tags import TagSet
from faultlens.encoding.viterbi import Transitions

# Far below any score, yet finite, so that gradients are.
_BARRED = -1e4
_SPAN_SIZE = 256


class Targets(NamedTuple):
    values: Tensor
    """[examples, targets]"""
    mask: Tensor
    """[examples, targets]"""
    owners: Tensor
    """[rows]: the example that each row of the batch is a window of."""


class Head(nn.Module):
    def __init__(self, size: int, outputs: int, dropout: float) -> None:
        super().__init__()
        self.score = nn.Sequential(nn.Dropout(dropout), nn.Linear(size, outputs))

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        """[batch, slots, size] -> [batch, slots, outputs]"""
        return self.score(hidden)

    def logits(self, scores: Tensor, targets: Targets) -> Tensor:
        """[real targets, classes]: one choice for each target."""
        return scores[targets.mask]

    def loss(self, scores: Tensor, targets: Targets) -> Tensor:
        gold = targets.values[targets.mask]
        return functional.cross_entropy(self.logits(scores, targets), gold, reduction="sum")


class CrfHead(Head):
    """Illegal transitions are barred in training too, so no probability is spent on them."""

    def __init__(self, size: int, tags: TagSet, dropout: float) -> None:
        super().__init__(size, len(tags), dropout)
        self.crf = CRF(len(tags), batch_first=True)
        for parameter, legal in zip(self._tables(), tags.legal(), strict=True):
            parameter.data = torch.where(torch.from_numpy(legal), 0.0, _BARRED)

    def loss(self, scores: Tensor, targets: Targets) -> Tensor:
        return -self.crf(scores.float(), targets.values, targets.mask, reduction="sum")

    def transitions(self) -> Transitions:
        return Transitions(*(table.numpy(force=True) for table in self._tables()))

    def _tables(self) -> tuple[Tensor, Tensor, Tensor]:
        return self.crf.start_transitions, self.crf.transitions, self.crf.end_transitions


class SpanHead(Head):
    """Classifies each stretch of up to `widths` words on its own, so that entities can nest."""

    def __init__(self, size: int, classes: int, widths: int, dropout: float) -> None:
        super().__init__(_SPAN_SIZE, classes, dropout)
        self.classes = classes
        self.parts = nn.Sequential(nn.Dropout(dropout), nn.Linear(size, 3 * _SPAN_SIZE))
        self.widths = nn.Parameter(torch.zeros(widths, _SPAN_SIZE))

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        """[batch, words, size] -> [batch, words, widths * classes], by each span's first word."""
        first, last, inner = (self.parts(hidden) * mask[..., None]).float().chunk(3, dim=-1)
        extra = torch.arange(len(self.widths), device=hidden.device)
        ends = torch.arange(hidden.shape[1], device=hidden.device)[:, None] + extra
        # Past its end, every row reads zeros, whatever the batch is padded to.
        last, inner = (functional.pad(part, (0, 0, 0, len(extra))) for part in (last, inner))
        mean = inner[:, ends].cumsum(dim=2) / (extra[:, None] + 1)
        spans = first[:, :, None] + last[:, ends] + mean + self.widths
        return self.score(functional.gelu(spans)).flatten(2)

    def logits(self, scores: Tensor, targets: Targets) -> Tensor:
        return scores.reshape(len(scores), -1, self.classes)[targets.mask]


class SentenceHead(Head):
    def __init__(self, size: int, pooling: str, dropout: float) -> None:
        super().__init__(size, 1, dropout)
        self.pooling = pooling

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        """[batch, slots, size] -> [batch, 1, 1]"""
        real = mask[..., None]
        if self.pooling == "first":
            pooled = hidden[:, 0]
        elif self.pooling == "max":
            pooled = hidden.masked_fill(~real, -torch.inf).amax(dim=1)
        else:
            pooled = (hidden * real).sum(dim=1) / real.sum(dim=1)
        return self.score(pooled)[:, None]

    def logits(self, scores: Tensor, targets: Targets) -> Tensor:
        zeros = scores.new_zeros(len(targets.values))
        best = zeros.scatter_reduce(0, targets.owners, scores.flatten(), "amax", include_self=False)
        return torch.stack([zeros, best], dim=1)

    def loss(self, scores: Tensor, targets: Targets) -> Tensor:
        return functional.binary_cross_entropy_with_logits(
            self.logits(scores, targets)[:, 1], targets.values[:, 0] / CERTAIN, reduction="sum"
        )
