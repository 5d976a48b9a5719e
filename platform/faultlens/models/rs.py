"""RMSNorm and SwiGLU inside a pretrained BERT-like encoder, with its knowledge kept."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor, nn

from faultlens.core.settings import Settings
from faultlens.models.checkpoints import swiglu_width
from faultlens.models.encoders import embed

# GELU(x) is close to x * sigmoid(1.702 x).
_GELU_BETA = 1.702
_RIDGE = 0.01


class RMSNorm(nn.Module):
    """`shift` joins the residual sum after dropout, where a LayerNorm's bias used to arrive."""

    def __init__(self, old: nn.LayerNorm, shift: Tensor) -> None:
        super().__init__()
        self.weight = old.weight
        self.shift = nn.Parameter(shift - shift.mean())
        self.eps = old.eps

    def forward(self, hidden: Tensor) -> Tensor:
        # Written out, since torch cannot trace its own `rms_norm` to ONNX.
        hidden = hidden + self.shift
        return hidden * torch.rsqrt(hidden.square().mean(-1, keepdim=True) + self.eps) * self.weight


class SwiGLU(nn.Module):
    """Starts as the `kept` neurons of a GELU layer: its second branch is the constant 1."""

    def __init__(self, old: nn.Linear, kept: Tensor, width: int) -> None:
        super().__init__()
        self.gate = nn.Linear(old.in_features, width)
        self.value = nn.Linear(old.in_features, width)
        self.beta = nn.Parameter(torch.full((1,), _GELU_BETA))
        self.gate.weight.data[: len(kept)] = old.weight[kept]
        self.gate.bias.data[: len(kept)] = old.bias[kept]
        nn.init.zeros_(self.value.weight)
        nn.init.ones_(self.value.bias)

    def forward(self, hidden: Tensor) -> Tensor:
        """[..., size] -> [..., width]"""
        gate = self.gate(hidden)
        return gate * torch.sigmoid(self.beta * gate) * self.value(hidden)


@torch.no_grad()
def convert(model: Any, settings: Settings, sample: Sequence[tuple[Tensor, Tensor]] = ()) -> None:
    """Convert in place, fitted to a `sample` of (ids, mask) batches.

    With no sample only the structure is right, which is all that loading saved weights needs.
    """
    model.eval()
    if settings.swiglu:
        width = swiglu_width(model.config.intermediate_size, settings.swiglu_multiple)
        _use_swiglu(model, width, sample)
    if settings.rmsnorm:
        _use_rmsnorm(model)


def _use_swiglu(model: Any, width: int, sample: Sequence[tuple[Tensor, Tensor]]) -> None:
    """From the bottom up, so that each block is fitted to the inputs it will really get."""
    batches = [(embed(model, ids), mask) for ids, mask in sample]
    for layer in model.encoder.layer:
        batches = [(layer.attention(h, mask[:, None, None, :])[0], mask) for h, mask in batches]
        old = layer.output.dense
        kept = torch.arange(min(width, old.in_features))
        if batches:
            inputs = torch.cat([hidden[mask] for hidden, mask in batches])
            activity = layer.intermediate(inputs)
            kept = (activity.std(dim=0) * old.weight.norm(dim=0)).topk(len(kept)).indices

        layer.intermediate = SwiGLU(layer.intermediate.dense, kept, width)
        new = layer.output.dense = nn.Linear(width, old.out_features)
        new.weight.zero_()[:, : len(kept)] = old.weight[:, kept]
        new.bias.copy_(old.bias)
        if batches:
            _refit(new, layer.intermediate(inputs), old(activity))
        batches = [(layer.feed_forward_chunk(hidden), mask) for hidden, mask in batches]


def _refit(linear: nn.Linear, inputs: Tensor, targets: Tensor) -> None:
    """Ridge regression that shrinks towards the present weights, so a small sample is safe."""
    centred = inputs - inputs.mean(dim=0)
    gram = centred.T @ centred
    ridge = _RIDGE * max(1.0, 8 * len(gram) / len(inputs)) * gram.diagonal().mean()
    gram.diagonal().add_(ridge + 1e-6)
    linear.weight.add_(torch.linalg.solve(gram, centred.T @ (targets - linear(inputs))).T)
    linear.bias.add_((targets - linear(inputs)).mean(dim=0))


def _use_rmsnorm(model: Any) -> None:
    """Fold each bias into whatever reads it, and centre whatever a norm reads.

    The last norm's bias has no reader here: it is a constant that the new layers learn.
    """
    embeddings = model.embeddings
    for table in embeddings.children():
        if isinstance(table, nn.Embedding):
            table.weight -= table.weight.mean(dim=1, keepdim=True)
    bias = embeddings.LayerNorm.bias
    embeddings.LayerNorm = RMSNorm(embeddings.LayerNorm, torch.zeros_like(bias))
    if hasattr(model, "embeddings_project"):
        model.embeddings_project.bias += model.embeddings_project.weight @ bias
        bias = torch.zeros(model.config.hidden_size)

    for layer in model.encoder.layer:
        blocks = (layer.attention.self, layer.attention.output), (layer.intermediate, layer.output)
        for readers, output in blocks:
            for reader in readers.children():
                if isinstance(reader, nn.Linear):
                    reader.bias.add_(reader.weight @ bias)
            output.dense.weight -= output.dense.weight.mean(dim=0)
            output.dense.bias -= output.dense.bias.mean()
            output.LayerNorm, bias = RMSNorm(output.LayerNorm, bias), output.LayerNorm.bias
