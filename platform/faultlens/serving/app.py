"""The application, as `faultlens serve` runs it and as `serve run` imports it."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import ray
from ray import serve

from faultlens.core.config import Config
from faultlens.core.document import Task
from faultlens.core.errors import FaultlensError
from faultlens.distributed.cluster import cluster_nodes
from faultlens.distributed.resources import this_machine
from faultlens.serving.admission import MAX_REQUESTS
from faultlens.serving.failures import RETRY_AFTER_SECONDS
from faultlens.serving.guard import api_key, digest
from faultlens.serving.ingress import Ingress
from faultlens.serving.ledger import Ledger
from faultlens.serving.proxy import HOOK
from faultlens.serving.sizing import Sizing
from faultlens.serving.stage import Stage
from faultlens.store.folder import Folder, home
from faultlens.store.registry import Registry

NAME = "faultlens"
# Well above what an ingress admits: the rest is for probes, and for requests that it is refusing.
_IN_FLIGHT = 4 * MAX_REQUESTS
_SCALING = {"min_replicas": 1, "upscale_delay_s": 5, "downscale_delay_s": 120}
_PROMPT: dict[str, Any] = {"health_check_period_s": 3, "graceful_shutdown_wait_loop_s": 0.2}
# Serve's processes inherit these from its controller. Nothing here blocks an event loop, so a
# replica needs only one, and a request is spared the hops between three.
_VARIABLES = {
    **HOOK,
    "RAY_SERVE_RUN_USER_CODE_IN_SEPARATE_THREAD": "0",
    "RAY_SERVE_RUN_ROUTER_IN_SEPARATE_LOOP": "0",
    "RAY_SERVE_CONTROL_LOOP_INTERVAL_S": "0.25",
    "RAY_SERVE_METRICS_EXPORT_INTERVAL_MS": "2000",
}
# For a Ray that is started only to serve.
PRIVATE_VARIABLES = {
    # It would start a worker for each CPU, and Serve can use none of them.
    "RAY_enable_worker_prestart": "0",
    "RAY_prestart_worker_first_driver": "0",
    # Cheaper than actor calls, but on ports that a cluster's firewall may not leave open.
    "RAY_SERVE_USE_GRPC_BY_DEFAULT": "1",
    "RAY_SERVE_REPLICA_GRPC_MAX_MESSAGE_LENGTH": str(1 << 30),
    # Otherwise gRPC would send reports by way of the machine's `http_proxy`.
    "grpc_proxy": "",
}


class Arguments(Config):
    ner: str | None = None
    causal: str | None = None
    home: str | None = None


def build(args: dict[str, Any]) -> serve.Application:
    """The import path of the files in `serve_apps/`."""
    given = Arguments.parse(args, "The application's args")
    folder = Folder.at(given.home) if given.home else home()
    refs = Registry(folder).choose(given.ner, given.causal)
    # `serve build` calls this with no cluster.
    nodes = cluster_nodes() if ray.is_initialized() else this_machine()
    return _compose(folder, refs, Sizing.fitting(nodes, len(refs), cpus=1, gpus=0))


@contextmanager
def running(refs: Mapping[Task, str], host: str, port: int) -> Iterator[str]:
    """Gives the URL, and removes the application afterwards."""
    logs = {"log_level": "WARNING", "enable_access_log": False}
    logging.getLogger("ray.serve").setLevel(logging.ERROR)
    if taken := list(serve.status().applications):
        raise FaultlensError(
            f"This cluster already serves {', '.join(taken)}. To change its models, use "
            "`faultlens models promote`; to add an application, use `serve deploy`."
        )
    # A proxy that an earlier application left would keep its own address.
    serve.shutdown()
    serve.start(
        http_options={"host": host, "port": port},
        logging_config=logs,
        controller_options={"runtime_env": {"env_vars": _VARIABLES}},
    )
    try:
        application = _compose(home(), refs, Sizing.choose(cluster_nodes(), len(refs)))
        serve.run(application, name=NAME, logging_config=logs)
        yield f"http://{f'[{host}]' if ':' in host else host}:{port}"
    finally:
        serve.delete(NAME)
        # Otherwise Serve would keep this cluster's controller for the process's next server.
        serve.context._set_global_client(None)


def _compose(folder: Folder, refs: Mapping[Task, str], sizing: Sizing) -> serve.Application:
    ledger = serve.deployment(
        Ledger,
        name="ledger",
        ray_actor_options={"num_cpus": 0},
        max_ongoing_requests=_IN_FLIGHT,
        **_PROMPT,
    ).bind()
    stages = {
        task: serve.deployment(
            Stage,
            name=task,
            ray_actor_options={"num_cpus": sizing.cpus, "num_gpus": sizing.gpus},
            # Room for all that the ingresses can send, so that a health check never queues.
            max_ongoing_requests=_IN_FLIGHT * sizing.ingresses,
            autoscaling_config={
                **_SCALING,
                "max_replicas": sizing.replicas,
                "target_ongoing_requests": 16 if sizing.gpus else 4,
            },
            **_PROMPT,
        ).bind(folder, ref, ledger)
        for task, ref in refs.items()
    }
    key = api_key()
    return serve.deployment(
        serve.ingress()(Ingress),
        name="ingress",
        ray_actor_options={"num_cpus": 0},
        max_ongoing_requests=_IN_FLIGHT,
        max_queued_requests=_IN_FLIGHT,
        backpressure_config={"status_code": 429, "retry_after_s": RETRY_AFTER_SECONDS},
        autoscaling_config={
            **_SCALING,
            "max_replicas": sizing.ingresses,
            "target_ongoing_requests": MAX_REQUESTS // 2,
        },
        **_PROMPT,
    ).bind(stages, ledger, key and digest(key), folder)
