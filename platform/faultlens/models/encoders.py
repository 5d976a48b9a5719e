"""Encoders: piece ids in, a vector for each piece out."""

from typing import Any

import torch
from torch import Tensor, nn

from faultlens.core.settings import Settings
from faultlens.models.checkpoints import BERT_LIKE
from faultlens.models.dropout import use_cheap_dropout


class Encoder(nn.Module):
    """`forward(lower(ids, mask), mask)`. Training never changes `lower`, so it can be cached."""

    size: int
    has_lower = False

    def lower(self, ids: Tensor, mask: Tensor) -> Tensor:
        """[batch, pieces] -> what `forward` takes."""
        return ids


class Embeddings(Encoder):
    """Word vectors learned from scratch."""

    def __init__(self, words: int, size: int, dropout: float) -> None:
        super().__init__()
        self.size = size
        self.table = nn.Embedding(words, size)
        nn.init.normal_(self.table.weight, std=0.1)
        self.dropout = nn.Dropout(dropout)

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """[batch, pieces] -> [batch, pieces, size]"""
        return self.dropout(self.table(ids))


class Pretrained(Encoder):
    """Any transformers encoder, run whole."""

    def __init__(self, model: Any, frozen_layers: int, frozen_words: bool) -> None:
        super().__init__()
        self.model = model
        self.size = model.config.hidden_size
        depth = model.config.num_hidden_layers
        stacks = (m for m in model.modules() if isinstance(m, nn.ModuleList) and len(m) == depth)
        self._layers = list(next(stacks, nn.ModuleList()))
        self._frozen: list[nn.Module] = self._layers[:frozen_layers]
        if frozen_layers:
            # XLNet keeps its embeddings in no module of that name.
            self._frozen.append(getattr(model, "embeddings", model.get_input_embeddings()))
        elif frozen_words:
            self._frozen.append(model.get_input_embeddings())
        self._freeze()

    def _freeze(self) -> None:
        for module in self._frozen:
            module.requires_grad_(False).eval()

    def train(self, mode: bool = True) -> "Pretrained":
        super().train(mode)
        self._freeze()
        return self

    def forward(self, ids: Tensor, mask: Tensor) -> Tensor:
        """[batch, pieces] -> [batch, pieces, size]"""
        return self.model(input_ids=ids, attention_mask=mask.long())[0]


class SplitBert(Pretrained):
    """A BERT-like encoder, run in two parts that meet above its frozen layers."""

    has_lower = True

    def __init__(self, model: Any, frozen_layers: int) -> None:
        super().__init__(model, frozen_layers, frozen_words=True)
        self._split = frozen_layers
        self._frozen.append(getattr(model, "embeddings_project", nn.Identity()))
        self._freeze()

    @torch.no_grad()
    def lower(self, ids: Tensor, mask: Tensor) -> Tensor:
        """[batch, pieces] -> [batch, pieces, size]"""
        return run_layers(self._layers[: self._split], embed(self.model, ids), mask)

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        """[batch, pieces, size] -> [batch, pieces, size]"""
        return run_layers(self._layers[self._split :], hidden, mask)


def embed(model: Any, ids: Tensor) -> Tensor:
    """What a BERT-like model's first layer reads. The small ELECTRAs widen it first."""
    return getattr(model, "embeddings_project", nn.Identity())(model.embeddings(input_ids=ids))


def run_layers(layers: list[nn.Module], hidden: Tensor, mask: Tensor) -> Tensor:
    for layer in layers:
        hidden = layer(hidden, mask[:, None, None, :])
    return hidden


def pretrained_encoder(model: Any, settings: Settings) -> Pretrained:
    if model.config.model_type in BERT_LIKE:
        use_cheap_dropout(model)
        if settings.frozen_layers:
            return SplitBert(model, settings.frozen_layers)
    return Pretrained(model, settings.frozen_layers, settings.frozen_words)
