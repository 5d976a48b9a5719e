"""Tells a cluster what its autoscaler may start. Run on the head, once Ray is up:

    python -m faultlens.distributed.limits [CLUSTER_LAUNCHER_FILE]

Ray keeps a place for these limits, which a plan reads, but its own autoscaler leaves it empty.
Workers that are scaled to zero would then not count.
"""

import os
import sys
from pathlib import Path
from typing import Any

import yaml
from ray.autoscaler._private.kuberay.autoscaling_config import AutoscalingConfigProducer
from ray.core.generated import autoscaler_pb2
from ray.experimental.internal_kv import internal_kv_get_gcs_client

from faultlens.distributed.cluster import cluster_nodes, connected

_NAMESPACE = Path("/var/run/secrets/kubernetes.io/serviceaccount/namespace")


def limits(autoscaling: dict[str, Any]) -> bytes:
    """`autoscaling` is a launcher's configuration, or the one that Ray makes of a RayCluster."""
    config = autoscaler_pb2.ClusterConfig()  # type: ignore[attr-defined]
    most = autoscaling["max_workers"]
    for name, kind in autoscaling["available_node_types"].items():
        is_head = name == autoscaling["head_node_type"]
        workers = min(kind.get("max_workers", 0 if is_head else most), most)
        config.node_group_configs.add(
            name=name,
            resources={key: int(amount) for key, amount in kind["resources"].items()},
            max_count=workers + is_head,
        )
    return config.SerializeToString()


def main() -> None:
    if sys.argv[1:]:
        autoscaling = yaml.safe_load(Path(sys.argv[1]).read_bytes())
    else:
        name, namespace = os.environ["RAY_CLUSTER_NAME"], _NAMESPACE.read_text()
        autoscaling = AutoscalingConfigProducer(name, namespace)()
    with connected("auto"):
        internal_kv_get_gcs_client().report_cluster_config(limits(autoscaling))
        print(*cluster_nodes(), sep="\n")


if __name__ == "__main__":
    main()
