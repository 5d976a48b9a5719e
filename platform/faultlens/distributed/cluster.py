"""Reaching Ray: a private instance on this machine, or a cluster that is already running."""

import io
import logging
import os
import signal
import socket
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import ray
from ray._private import ray_constants, state
from ray._raylet import AuthenticationTokenLoader  # type: ignore[attr-defined]
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from faultlens.core.errors import FaultlensError
from faultlens.distributed.resources import Nodes, this_machine
from faultlens.store.folder import Folder

# Left alone, Ray finds its address by way of a public DNS server, and reports usage.
_QUIET = {
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_USAGE_STATS_REPORT_URL": "disabled",
    "GLOO_SOCKET_IFNAME": "lo0" if os.uname().sysname == "Darwin" else "lo",
}
# No keys: whoever can open the dashboard can read a job's variables.
_FORWARDED = (
    "AWS_ENDPOINT_URL",
    "AWS_ENDPOINT_URL_S3",
    "AWS_REGION",
    "AWS_DEFAULT_REGION",
    "HF_ENDPOINT",
    "HF_HUB_OFFLINE",
)
_UNLIMITED_NODES = 1000


def is_local(address: str | None) -> bool:
    """`ray job submit` sets RAY_ADDRESS, and so does a user who works on one cluster."""
    given = address or os.environ.get("RAY_ADDRESS") or "local"
    return given == "local" and not ray.is_initialized()


def cluster_nodes() -> list[Nodes]:
    """All that the autoscaler may start, or with no autoscaler, what is running."""
    config = state.state.get_cluster_config()
    groups = [
        (group.resources, group.max_count if group.max_count >= 0 else _UNLIMITED_NODES)
        for group in (config.node_group_configs if config else ())
    ] or [(node["Resources"], 1) for node in ray.nodes() if node["Alive"]]
    return [Nodes(int(has.get("CPU", 0)), int(has.get("GPU", 0)), n) for has, n in groups]


@contextmanager
def connected(address: str | None, dashboard: bool = False) -> Iterator[None]:
    """A connection that the caller already has is used as it is, and left open."""
    if ray.is_initialized():
        yield
        return
    on_termination = signal.getsignal(signal.SIGTERM)
    with _private(dashboard) if is_local(address) else _attached(address):
        # Ray has put in a handler of its own, which aborts the process while it is cleaning up.
        if callable(on_termination) and threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGTERM, on_termination)
        try:
            yield
        finally:
            # Ray prints the warnings that it held back as repeats, and stdout may be JSON.
            with redirect_stdout(io.StringIO()):
                ray.shutdown()


def check_shared(home: Folder) -> None:
    """Refuse a home that some node cannot see, or that ends with the job."""
    if home.local is None:
        return
    probe = ray.remote(os.path.exists)
    here = ray.get_runtime_context().get_node_id()
    seen = [
        probe.options(
            num_cpus=0,
            scheduling_strategy=NodeAffinitySchedulingStrategy(node["NodeID"], soft=False),
        ).remote(str(home.local / ".faultlens"))
        for node in ray.nodes()
        if node["Alive"] and node["NodeID"] != here
    ]
    may_grow = sum(nodes.count for nodes in cluster_nodes()) > len(seen) + 1
    unchosen = may_grow and not os.environ.get("FAULTLENS_HOME")
    if unchosen or "runtime_resources" in home.local.parts or not all(ray.get(seen)):
        raise FaultlensError(
            f"{home} is on one node's own disk, or in the job's temporary folder, so results would "
            "be lost. Set FAULTLENS_HOME to an s3:// URI, or to a folder that every node mounts."
        )


@contextmanager
def quiet_environment(private: Path) -> Iterator[None]:
    """Ray started in here contacts nothing beyond this machine. `private` must outlast it."""
    # The token belongs in the real HOME, since a process remembers the first one it reads.
    AuthenticationTokenLoader.instance().create_token_if_missing()
    # This file in HOME is the one switch for Ray's probe of cloud metadata services.
    (private / "ray_bootstrap_config.yaml").write_text("{}")
    for shared in (".ray", ".cache", ".aws", ".config", ".local"):
        if (Path.home() / shared).exists():
            (private / shared).symlink_to(Path.home() / shared)
    was_open, ray_constants.ENABLE_RAY_CLUSTER = ray_constants.ENABLE_RAY_CLUSTER, False
    try:
        with environment({**_QUIET, "HOME": str(private)}):
            yield
    finally:
        ray_constants.ENABLE_RAY_CLUSTER = was_open


@contextmanager
def environment(values: Mapping[str, str]) -> Iterator[None]:
    before = {name: os.environ.get(name) for name in values}
    os.environ.update(values)
    try:
        yield
    finally:
        for name, value in before.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value


@contextmanager
def _private(dashboard: bool) -> Iterator[None]:
    (machine,) = this_machine()
    with TemporaryDirectory(prefix="faultlens-") as private:
        with quiet_environment(Path(private)):
            ray.init(
                "local",
                num_cpus=machine.cpus,
                num_gpus=machine.gpus,
                include_dashboard=dashboard,
                log_to_driver=False,
                logging_level=logging.ERROR,
            )
        yield


@contextmanager
def _attached(address: str | None) -> Iterator[None]:
    # A submitted job's variables reach its workers already, and Ray refuses them twice.
    submitted = "RAY_JOB_CONFIG_JSON_ENV_VAR" in os.environ
    forwarded = {name: os.environ[name] for name in _FORWARDED if name in os.environ}
    address = address or os.environ["RAY_ADDRESS"]
    _check_listening(address)
    try:
        ray.init(
            address,
            runtime_env=None if submitted else {"env_vars": forwarded},
            log_to_driver=False,
            logging_level=logging.ERROR,
        )
    except (ConnectionError, ValueError, ray.exceptions.AuthenticationError) as error:
        raise FaultlensError(f"Cannot attach to the Ray cluster at {address}: {error}") from None
    yield


def _check_listening(address: str) -> None:
    """Ray would keep trying for minutes."""
    if address == "auto":
        return
    host, _, port = address.rpartition(":")
    try:
        socket.create_connection((host.strip("[]"), int(port)), timeout=5).close()
    except (OSError, ValueError, OverflowError):
        raise FaultlensError(
            f"No Ray cluster answers at {address}. On one of its nodes give --address auto, or the "
            "head's HOST:PORT. From elsewhere, send the command with `ray job submit`."
        ) from None
