"""A neural model: encoder → optional context layer → head. Building, saving and loading."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
from safetensors.torch import load_model, save_model
from torch import Tensor, nn
from torch.nn.attention import SDPBackend, sdpa_kernel

from faultlens.core.settings import Settings
from faultlens.encoding.codecs import Codec, SpanCodec, TagCodec, make_codec
from faultlens.encoding.windows import Floats, Window, pad
from faultlens.encoding.words import Vocabulary
from faultlens.models import pretrained, rs
from faultlens.models.context import make_context, select
from faultlens.models.encoders import Embeddings, Encoder, Pretrained, pretrained_encoder
from faultlens.models.heads import CrfHead, Head, SentenceHead, SpanHead
from faultlens.store.card import WEIGHTS

_ENCODER = "encoder.json"
# Not cuDNN's, which newer GPUs prefer. It builds a plan for each shape, and few batches share one.
_ATTENTION = [SDPBackend.FLASH_ATTENTION, SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]

Lower = Callable[[Sequence[Window]], Tensor]


class Inputs(NamedTuple):
    features: Tensor
    """[batch, pieces, ...]: what the encoder's `lower` part gave."""
    mask: Tensor
    """[batch, pieces]"""
    slots: Tensor
    """[batch, slots]"""
    slot_mask: Tensor
    """[batch, slots]"""


class Network(nn.Module):
    def __init__(self, encoder: Encoder, codec: Codec[Any]) -> None:
        super().__init__()
        self.codec = codec
        self.encoder = encoder
        self.context = make_context(encoder.size, codec.settings)
        self.head = _make_head(self.context.size, codec)

    @sdpa_kernel(_ATTENTION)
    def forward(self, inputs: Inputs) -> Tensor:
        """[batch, slots, outputs]"""
        hidden = select(self.encoder(inputs.features, inputs.mask), inputs.slots)
        return self.head(self.context(hidden, inputs.slot_mask), inputs.slot_mask).float()

    @property
    def device(self) -> torch.device:
        return next(self.head.parameters()).device

    def padded(self, rows: Sequence[Sequence[int]]) -> tuple[Tensor, Tensor]:
        values, mask = pad(rows)
        return torch.from_numpy(values).to(self.device), torch.from_numpy(mask).to(self.device)

    @sdpa_kernel(_ATTENTION)
    def lower(self, windows: Sequence[Window]) -> Tensor:
        return self.encoder.lower(*self.padded([window.ids for window in windows]))

    def inputs(self, windows: Sequence[Window], lower: Lower | None = None) -> Inputs:
        """`lower` can stand in for the method of that name, to answer from a cache."""
        _, mask = self.padded([window.ids for window in windows])
        slots = self.padded([window.slots for window in windows])
        return Inputs((lower or self.lower)(windows), mask, *slots)

    @torch.no_grad()
    def score(self, windows: Sequence[Window], lower: Lower | None = None) -> Floats:
        return np.asarray(self(self.inputs(windows, lower)).cpu())

    def ready(self) -> "Network":
        """Switch from training to answering."""
        if isinstance(self.head, CrfHead) and isinstance(self.codec, TagCodec):
            self.codec.prefer(self.head.transitions())
        return self.eval()

    def save(self, model: Path) -> None:
        self.codec.vocabulary.save(model)
        save_model(self, str(model / WEIGHTS))
        if isinstance(self.encoder, Pretrained):
            (model / _ENCODER).write_text(self.encoder.model.config.to_json_string())

    @classmethod
    def load(cls, model: Path, settings: Settings, labels: Sequence[str]) -> "Network":
        vocabulary = Vocabulary.load(model)
        if settings.family == "pretrained":
            blank = pretrained.blank_model(json.loads((model / _ENCODER).read_bytes()))
            rs.convert(blank, settings)
            encoder: Encoder = pretrained_encoder(blank, settings)
        else:
            encoder = Embeddings(len(vocabulary), settings.embedding_size, settings.dropout)
        network = cls(encoder, make_codec(vocabulary, settings, labels))
        load_model(network, model / WEIGHTS)
        return network.to(best_device()).ready()


def best_device() -> torch.device:
    """Under Ray, CUDA shows only the GPUs that this process was given."""
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def _make_head(size: int, codec: Codec[Any]) -> Head:
    settings = codec.settings
    if isinstance(codec, SpanCodec):
        return SpanHead(size, len(codec.labels) + 1, settings.max_span, settings.dropout)
    if not isinstance(codec, TagCodec):
        return SentenceHead(size, settings.head, settings.dropout)
    if settings.head == "crf":
        return CrfHead(size, codec.tags, settings.dropout)
    return Head(size, len(codec.tags), settings.dropout)
