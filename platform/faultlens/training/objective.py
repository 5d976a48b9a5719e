"""What training minimises, and the optimiser that does it."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from faultlens.core.settings import Settings
from faultlens.encoding.codecs import Example
from faultlens.models.heads import Targets
from faultlens.models.network import Inputs, Lower, Network


class Objective(nn.Module):
    """A module, so that DDP sees the parameters that only the loss uses, such as the CRF's."""

    def __init__(self, network: Network, rdrop_alpha: float, lower: Lower | None = None) -> None:
        super().__init__()
        self.network = network
        self.rdrop_alpha = rdrop_alpha
        self.lower = lower

    def forward(self, examples: Sequence[Example]) -> Tensor:
        """The loss, summed over the examples' targets."""
        network, head = self.network, self.network.head
        inputs = network.inputs([w for example in examples for w in example.windows], self.lower)
        owners = [index for index, example in enumerate(examples) for _ in example.windows]
        targets = Targets(
            *network.padded([example.targets for example in examples]),
            torch.tensor(owners, device=network.device),
        )
        if not self.rdrop_alpha:
            return head.loss(network(inputs), targets)
        # R-Drop: one doubled batch, whose halves differ only in their dropout.
        first, second = network(Inputs(*(torch.cat([part, part]) for part in inputs))).chunk(2)
        divergence = symmetric_kl(head.logits(first, targets), head.logits(second, targets))
        return (
            head.loss(first, targets) + head.loss(second, targets) + self.rdrop_alpha * divergence
        )


def symmetric_kl(first: Tensor, second: Tensor) -> Tensor:
    """½[KL(P‖Q) + KL(Q‖P)], summed over the rows of two [targets, classes] logits."""
    p, q = first.log_softmax(dim=-1), second.log_softmax(dim=-1)
    return ((p.exp() - q.exp()) * (p - q)).sum() / 2


def make_optimizer(network: Network, settings: Settings) -> torch.optim.AdamW:
    """Pretrained and new layers have their own rates. Only weight matrices decay."""
    groups: dict[tuple[float, float], list[nn.Parameter]] = {}
    for name, parameter in network.named_parameters():
        if parameter.requires_grad:
            pretrained = name.startswith("encoder.model.")
            decays = parameter.ndim > 1 and ".crf." not in name and "bias" not in name
            rate = settings.encoder_lr if pretrained else settings.head_lr
            groups.setdefault((rate, settings.weight_decay * decays), []).append(parameter)
    return torch.optim.AdamW(
        [
            {"params": parameters, "peak_lr": rate, "weight_decay": decay}
            for (rate, decay), parameters in groups.items()
        ],
        fused=True,
    )
