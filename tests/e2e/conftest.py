"""These tests run the installed commands on real Ray, with tiny models."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from moto.server import ThreadedMotoServer
from ray.cluster_utils import Cluster

from faultlens.distributed.cluster import environment, quiet_environment

BIN = Path(sys.executable).parent
CREDENTIALS = {"AWS_ACCESS_KEY_ID": "test", "AWS_SECRET_ACCESS_KEY": "test"}

# A shell's background job ignores Ctrl-C, and so would every command that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


class Shell:
    """Runs commands as a user would, in one home. A variable given as `None` is unset."""

    def __init__(self, home: Path, **variables: str | None) -> None:
        self.home = home
        self.variables = {"FAULTLENS_HOME": str(home), **variables}

    def start(self, program, *arguments, **options) -> subprocess.Popen:
        path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
        given = {**os.environ, "PATH": path, **self.variables}
        variables = {name: value for name, value in given.items() if value is not None}
        command = [BIN / program, *map(str, arguments)]
        return subprocess.Popen(command, env=variables, text=True, **options)

    def run(self, program, *arguments, status=0, **options) -> tuple[str, str]:
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        with self.start(program, *arguments, **pipes, **options) as process:
            try:
                stdout, stderr = process.communicate(timeout=420)
            finally:
                process.kill()
        assert process.returncode == status, stdout + stderr
        return stdout, stderr

    def json(self, *arguments):
        return json.loads(self.run("faultlens", *arguments, "--json")[0])

    def trials(self, outcome) -> list[dict]:
        files = sorted(Path(outcome["run"], "trials").iterdir())
        return [json.loads(file.read_text()) for file in files]

    @contextmanager
    def serving(self, port, program, *arguments):
        process = self.start(program, *arguments)
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False)

        def healthy():
            assert process.poll() is None
            try:
                return client.get("/healthz").status_code == 200
            except httpx.TransportError:
                return False

        try:
            self.wait_until(healthy)
            yield client
        finally:
            process.send_signal(signal.SIGINT)
            try:
                process.wait(60)
            finally:
                process.kill()

    @staticmethod
    def wait_until(condition, seconds=240):
        deadline = time.time() + seconds
        while not condition():
            assert time.time() < deadline
            time.sleep(0.2)

    @staticmethod
    def free_port() -> int:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            return listener.getsockname()[1]


@pytest.fixture(scope="session")
def new_shell(tmp_path_factory):
    return lambda **variables: Shell(tmp_path_factory.mktemp("my runs"), **variables)


@pytest.fixture
def shell(new_shell):
    return new_shell()


@pytest.fixture(scope="session")
def tiny(small_corpus, tiny_bert, quick_settings) -> list:
    """The options that train a tiny model."""
    settings = [f"--set={name}={value}" for name, value in quick_settings.items()]
    return ["--data", small_corpus, "--encoder", tiny_bert, *settings]


@pytest.fixture(scope="session")
def new_cluster(tmp_path_factory):
    """Opens a cluster of a head alone, which takes the options of `Cluster.add_node`."""

    @contextmanager
    def start(**head):
        with (
            quiet_environment(tmp_path_factory.mktemp("ray-home")),
            environment({"HF_HUB_OFFLINE": "1", **CREDENTIALS}),
        ):
            cluster = Cluster(initialize_head=True, head_node_args=head)
            try:
                yield cluster
            finally:
                cluster.shutdown()

    return start


@pytest.fixture(scope="module")
def cluster(new_cluster):
    """A head with no GPU, and two nodes that each declare one. Each has one CPU."""
    port = Shell.free_port()
    with new_cluster(num_cpus=1, include_dashboard=True, dashboard_port=port) as cluster:
        cluster.gpu_nodes = {cluster.add_node(num_cpus=1, num_gpus=1).node_id for _ in "ab"}
        cluster.dashboard = f"http://127.0.0.1:{port}"
        yield cluster


@pytest.fixture(scope="module")
def bucket(small_corpus):
    """The variables that reach an S3 server on loopback, with s3://plant/labels.jsonl."""
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    url = "http://{}:{}".format(*server.get_host_and_port())
    with httpx.Client(base_url=url, trust_env=False) as client:
        # Every moto server in a process shows the same buckets.
        client.post("/moto-api/reset").raise_for_status()
        client.put("/plant").raise_for_status()
        client.put("/plant/labels.jsonl", content=small_corpus.read_bytes()).raise_for_status()
    yield {"AWS_ENDPOINT_URL": url, **CREDENTIALS}
    server.stop()
