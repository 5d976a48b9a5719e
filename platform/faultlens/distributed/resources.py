"""What a trial asks of the machines, worked out before anything waits for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil, inf

from faultlens.core.errors import FaultlensError
from faultlens.inference import machine

# Beyond a few cores a trial gains less than a second trial beside it would.
_SHARED_CPUS = 4
_CPUS_BESIDE_GPU = 2
# One small trial leaves a GPU waiting on Python most of the time.
_TRIALS_TO_A_CARD = 4
# Ray does not tell a card's memory. The smallest that clouds offer have this much.
_LEAST_CARD_BYTES = 15 << 30


@dataclass(frozen=True)
class Nodes:
    """`count` alike machines, running or within the autoscaler's limits."""

    cpus: int
    gpus: int
    count: int = 1
    gpu_bytes: int = _LEAST_CARD_BYTES


@dataclass(frozen=True)
class Plan:
    workers: int
    cpus: int
    """For each worker."""
    gpu: bool
    concurrent: int
    sharing: int = 1
    """How many trials use one GPU."""

    @property
    def worker(self) -> dict[str, float]:
        return {"CPU": self.cpus, "GPU": self.gpu * (100 // self.sharing) / 100}

    def __str__(self) -> str:
        card = " and 1 GPU" if self.sharing == 1 else f" and 1/{self.sharing} of a GPU"
        each = f"{_some(self.cpus, 'CPU')}{card * self.gpu}"
        team = f"{_some(self.workers, 'worker')} with {each}{' each' * (self.workers > 1)}"
        return f"{_some(self.concurrent, 'trial')} at a time, on {team}"


def this_machine() -> list[Nodes]:
    gpus = machine.gpus()
    return [Nodes(machine.cores(), gpus, gpu_bytes=machine.gpu_bytes() if gpus else 0)]


def plan(
    cluster: Sequence[Nodes], trials: int, workers: int, gpu: bool | None, trial_bytes: float = inf
) -> Plan:
    """`gpu=None` uses GPUs if there are any. `trial_bytes` is the most that one trial holds."""
    if workers < 1:
        raise FaultlensError(f"--workers cannot be {workers}. Give 1 or more.")
    has_gpus = any(nodes.gpus and nodes.count for nodes in cluster)
    if gpu and not has_gpus:
        raise FaultlensError(
            "--gpu was given, but there is no GPU here and none that an autoscaler could add. "
            "Leave it out, or give --address of a cluster with GPUs."
        )
    gpu = has_gpus if gpu is None else gpu

    def seats(cpus: int, sharing: int = 1) -> int:
        return sum(
            nodes.count * min(nodes.cpus // cpus, nodes.gpus * sharing if gpu else nodes.cpus)
            for nodes in cluster
        )

    if seats(1) < workers:
        kind = "GPU" if gpu else "CPU"
        raise FaultlensError(
            f"--workers {workers} needs {_some(workers, kind)}, but at most {seats(1)} can be had. "
            "Ask for fewer, or give --address of a larger cluster."
        )
    sharing = 1
    if gpu:
        # NCCL needs a card for each worker. Otherwise cards are shared once all are in use.
        if workers == 1:
            room = min(nodes.gpu_bytes for nodes in cluster if nodes.gpus) // trial_bytes
            most = int(max(min(room, _TRIALS_TO_A_CARD, ceil(trials / seats(1))), 1))
            sharing = max(range(1, most + 1), key=lambda sharing: seats(1, sharing))
        cpus = _CPUS_BESIDE_GPU if seats(_CPUS_BESIDE_GPU, sharing) == seats(1, sharing) else 1
    else:
        most = _SHARED_CPUS if trials > 1 else max(nodes.cpus for nodes in cluster)
        cpus = next(cpus for cpus in range(most, 0, -1) if seats(cpus) >= workers)
    return Plan(workers, cpus, gpu, max(min(seats(cpus, sharing) // workers, trials), 1), sharing)


def _some(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
