"""What each replica is given, and how many of them there may be."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf

from faultlens.distributed.resources import Nodes

_MAX_REPLICAS = 8
_MAX_INGRESSES = 4
_MAX_CPUS = 4
_CPUS_PER_INGRESS = 8


@dataclass(frozen=True)
class Sizing:
    """Of each model's deployment.

    All can have their most `replicas` at once. Were one left waiting for a CPU, it would take the
    CPU of another model's replica that died, and that model would stay down.
    """

    cpus: float
    gpus: float
    replicas: int
    ingresses: int

    @classmethod
    def fitting(cls, cluster: Sequence[Nodes], models: int, cpus: float, gpus: float) -> "Sizing":
        seats = sum(
            nodes.count * int(min(nodes.cpus / cpus, nodes.gpus / gpus if gpus else inf))
            for nodes in cluster
        )
        ingresses = 1 + sum(nodes.count * nodes.cpus for nodes in cluster) // _CPUS_PER_INGRESS
        replicas = min(max(seats // models, 1), _MAX_REPLICAS)
        return cls(cpus, gpus, replicas, min(ingresses, _MAX_INGRESSES))

    @classmethod
    def choose(cls, cluster: Sequence[Nodes], models: int) -> "Sizing":
        """Small enough for every model to fit, and on a larger machine to leave room to scale."""
        if any(nodes.gpus and nodes.count for nodes in cluster):
            return cls.fitting(cluster, models, 0.5, 0.25)
        most = max((nodes.cpus for nodes in cluster if nodes.count), default=0) or models
        cpus = min(max(most // (2 * models), 1), _MAX_CPUS, most / models)
        return cls.fitting(cluster, models, cpus, 0)
