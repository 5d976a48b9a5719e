"""What a trial asks of the machines, worked out before anything waits for them."""

from collections.abc import Sequence
from dataclasses import dataclass

from faultlens.core.errors import FaultlensError
from faultlens.inference import machine

# Beyond a few cores a trial gains less than a second trial beside it would.
_SHARED_CPUS = 4
_CPUS_BESIDE_GPU = 2


@dataclass(frozen=True)
class Nodes:
    """`count` alike machines, running or within the autoscaler's limits."""

    cpus: int
    gpus: int
    count: int = 1


@dataclass(frozen=True)
class Plan:
    workers: int
    cpus: int
    """For each worker."""
    gpu: bool
    concurrent: int

    @property
    def worker(self) -> dict[str, float]:
        return {"CPU": self.cpus, "GPU": int(self.gpu)}

    def __str__(self) -> str:
        each = f"{_some(self.cpus, 'CPU')}{' and 1 GPU' * self.gpu}"
        team = f"{_some(self.workers, 'worker')} with {each}{' each' * (self.workers > 1)}"
        return f"{_some(self.concurrent, 'trial')} at a time, on {team}"


def this_machine() -> list[Nodes]:
    return [Nodes(machine.cores(), machine.gpus())]


def plan(cluster: Sequence[Nodes], trials: int, workers: int, gpu: bool | None) -> Plan:
    """`gpu=None` uses GPUs if there are any."""
    if workers < 1:
        raise FaultlensError(f"--workers cannot be {workers}. Give 1 or more.")
    has_gpus = any(nodes.gpus and nodes.count for nodes in cluster)
    if gpu and not has_gpus:
        raise FaultlensError(
            "--gpu was given, but there is no GPU here and none that an autoscaler could add. "
            "Leave it out, or give --address of a cluster with GPUs."
        )
    gpu = has_gpus if gpu is None else gpu

    def seats(cpus: int) -> int:
        return sum(
            nodes.count * min(nodes.cpus // cpus, nodes.gpus if gpu else nodes.cpus)
            for nodes in cluster
        )

    if seats(1) < workers:
        kind = "GPU" if gpu else "CPU"
        raise FaultlensError(
            f"--workers {workers} needs {_some(workers, kind)}, but at most {seats(1)} can be had. "
            "Ask for fewer, or give --address of a larger cluster."
        )
    if gpu:
        cpus = _CPUS_BESIDE_GPU if seats(_CPUS_BESIDE_GPU) == seats(1) else 1
    else:
        most = _SHARED_CPUS if trials > 1 else max(nodes.cpus for nodes in cluster)
        cpus = next(cpus for cpus in range(most, 0, -1) if seats(cpus) >= workers)
    return Plan(workers, cpus, gpu, max(min(seats(cpus) // workers, trials), 1))


def _some(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"
