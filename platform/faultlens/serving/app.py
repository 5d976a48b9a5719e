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
from faultlens.serving.guard import api_key, digest
from faultlens.serving.ingress import RETRY_AFTER_SECONDS, Ingress
from faultlens.serving.stage import Stage
from faultlens.store.folder import Folder, home
from faultlens.store.registry import Registry

NAME = "faultlens"
_IN_FLIGHT = 64
_QUEUED = 128


class Arguments(Config):
    ner: str | None = None
    causal: str | None = None
    home: str | None = None


def build(args: dict[str, Any]) -> serve.Application:
    """The import path of the files in `serve_apps/`."""
    given = Arguments.parse(args, "The application's args")
    folder = Folder.at(given.home) if given.home else home()
    return _compose(folder, Registry(folder).choose(given.ner, given.causal), {"num_cpus": 1})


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
    serve.start(http_options={"host": host, "port": port}, logging_config=logs)
    try:
        serve.run(_compose(home(), refs, _replica_share(len(refs))), name=NAME, logging_config=logs)
        yield f"http://{f'[{host}]' if ':' in host else host}:{port}"
    finally:
        serve.delete(NAME)


def _replica_share(models: int) -> dict[str, float]:
    """Small enough for every model to fit, and on a larger machine to leave room to scale."""
    nodes = [node["Resources"] for node in ray.nodes() if node["Alive"]]
    if any(node.get("GPU") for node in nodes):
        return {"num_cpus": 0.5, "num_gpus": 0.25}
    cpus = max(node.get("CPU", 0) for node in nodes) or models
    return {"num_cpus": min(max(cpus // (2 * models), 1), 4, cpus / models)}


def _compose(
    folder: Folder, refs: Mapping[Task, str], share: dict[str, float]
) -> serve.Application:
    stages = {
        task: serve.deployment(
            Stage,
            name=task,
            ray_actor_options=share,
            # One more than an ingress admits, which leaves a health check room to get through.
            max_ongoing_requests=_IN_FLIGHT,
            max_queued_requests=_QUEUED,
            graceful_shutdown_wait_loop_s=0.2,
            autoscaling_config={
                "min_replicas": 1,
                "max_replicas": 8,
                "target_ongoing_requests": 4,
                "upscale_delay_s": 5,
                "downscale_delay_s": 120,
            },
        ).bind(folder, ref)
        for task, ref in refs.items()
    }
    key = api_key()
    return serve.deployment(
        serve.ingress()(Ingress),
        name="ingress",
        ray_actor_options={"num_cpus": 0},
        max_ongoing_requests=_IN_FLIGHT - 1,
        max_queued_requests=_QUEUED,
        graceful_shutdown_wait_loop_s=0.2,
        backpressure_config={"status_code": 429, "retry_after_s": RETRY_AFTER_SECONDS},
        autoscaling_config={"min_replicas": 1, "max_replicas": 4, "target_ongoing_requests": 48},
    ).bind(stages, key and digest(key), folder)
