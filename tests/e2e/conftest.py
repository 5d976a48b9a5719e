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

BIN = Path(sys.executable).parent


class Shell:
    """Runs commands as a user would, in one home."""

    def __init__(self, home: Path, **variables: str) -> None:
        self.home = home
        self.variables = {"FAULTLENS_HOME": str(home), **variables}

    def start(self, program, *arguments, **options) -> subprocess.Popen:
        path = f"{BIN}{os.pathsep}{os.environ['PATH']}"
        environment = {**os.environ, "PATH": path, **self.variables}
        command = [BIN / program, *map(str, arguments)]
        return subprocess.Popen(command, env=environment, text=True, **options)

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
