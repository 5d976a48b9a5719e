"""The optional layer between encoder and head. None lets padding reach a real word."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from faultlens.core.settings import Settings
from faultlens.models.attention import Transformer


class NoContext(nn.Module):
    def __init__(self, size: int) -> None:
        super().__init__()
        self.size = size

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        return hidden


class Recurrent(nn.Module):
    """Two one-way networks. Reversing each row by its own length is faster than packing."""

    def __init__(self, kind: type[nn.LSTM | nn.GRU], size: int, state: int) -> None:
        super().__init__()
        self.size = 2 * state
        self.onward = kind(size, state, batch_first=True)
        self.backward = kind(size, state, batch_first=True)

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        """[batch, words, size] -> [batch, words, 2 * state]"""
        places = torch.arange(hidden.shape[1], device=hidden.device)
        mirror = (mask.sum(dim=1, keepdim=True) - 1 - places).clamp(min=0)
        # Half-precision recurrence is not offered by every CPU that has half-precision matmul.
        with torch.autocast(hidden.device.type, enabled=False):
            onward, _ = self.onward(hidden.float())
            backward, _ = self.backward(select(hidden.float(), mirror))
        return torch.cat([onward, select(backward, mirror)], dim=-1)


class Convolution(nn.Module):
    def __init__(self, size: int, filters: int, kernels: tuple[int, ...] = (2, 3)) -> None:
        super().__init__()
        self.size = filters * len(kernels)
        self.kernels = kernels
        self.filters = nn.ModuleList(nn.Conv1d(size, filters, kernel) for kernel in kernels)

    def forward(self, hidden: Tensor, mask: Tensor) -> Tensor:
        """[batch, words, size] -> [batch, words, filters * kernels]"""
        channels = (hidden * mask[..., None]).transpose(1, 2)
        found = [
            convolve(functional.pad(channels, (0, kernel - 1)))
            for kernel, convolve in zip(self.kernels, self.filters, strict=True)
        ]
        return torch.cat(found, dim=1).relu().transpose(1, 2)


Context = NoContext | Recurrent | Convolution | Transformer


def select(hidden: Tensor, places: Tensor) -> Tensor:
    """[batch, length, size] at [batch, chosen] -> [batch, chosen, size]"""
    return hidden.gather(1, places[..., None].expand(-1, -1, hidden.shape[-1]))


def make_context(size: int, settings: Settings) -> Context:
    match settings.context:
        case "none":
            return NoContext(size)
        case "bilstm":
            return Recurrent(nn.LSTM, size, settings.context_size)
        case "gru":
            return Recurrent(nn.GRU, size, settings.context_size)
        case "cnn":
            return Convolution(size, settings.context_size)
        case "transformer":
            return Transformer(size, settings)
