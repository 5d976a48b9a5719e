"""The workers that share one training run. The loop sees a team of one as any other."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Any, TypeVar

import torch
from torch import distributed, nn
from torch.nn.parallel import DistributedDataParallel

from faultlens.models.network import best_device

T = TypeVar("T")


@dataclass(frozen=True)
class Team:
    device: torch.device
    rank: int = 0
    size: int = 1

    @classmethod
    def alone(cls, gpu: bool = True) -> "Team":
        return cls(best_device() if gpu else torch.device("cpu"))

    @property
    def leads(self) -> bool:
        return self.rank == 0

    @property
    def precision(self) -> torch.dtype:
        """bf16 only where the hardware has it; emulated, it is slower than fp32."""
        if self.device.type == "cuda":
            native = torch.cuda.is_bf16_supported(including_emulation=False)
        else:
            native = torch.cpu._is_avx512_bf16_supported() or torch.cpu._is_amx_tile_supported()
        return torch.bfloat16 if native else torch.float32

    def autocast(self) -> AbstractContextManager[Any]:
        half = self.precision == torch.bfloat16
        return torch.autocast(self.device.type, torch.bfloat16, enabled=half)

    def replicate(self, module: nn.Module) -> nn.Module:
        if self.size == 1:
            return module
        # Pretrained models carry parameters that only their pretraining used.
        return DistributedDataParallel(module, broadcast_buffers=False, find_unused_parameters=True)

    def accumulating(self, module: nn.Module, more: bool) -> AbstractContextManager[Any]:
        """Hold back the exchange of gradients while there are `more` to add to them."""
        holds = more and isinstance(module, DistributedDataParallel)
        return DistributedDataParallel.no_sync(module) if holds else nullcontext()  # type: ignore[arg-type]

    def gather(self, value: T) -> list[T]:
        """Everyone's value. Every worker must call this at the same point."""
        values = [value] * self.size
        if self.size > 1:
            distributed.all_gather_object(values, value)
        return values
