import signal
import socket
import subprocess
import sys

import pytest

import faultlens

pytestmark = pytest.mark.faults

PROGRAM = """
import faultlens, httpx

for _ in range(2):
    with faultlens.serve(port=0) as url:
        print(httpx.get(f"{url}/v1/models", trust_env=False).json()["causal"])
"""


def test_a_program_can_serve_again_once_its_first_server_has_ended():
    faultlens.train("keywords")
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True, timeout=420)

    assert printed.split() == ["causal:1", "causal:1"]


def test_a_server_that_is_terminated_while_it_starts_ends_as_if_interrupted(shell):
    def listening():
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", port)) == 0

    port = shell.free_port()
    shell.run("faultlens", "train", "keywords")
    with shell.start("faultlens", "serve", "--port", port, stderr=subprocess.PIPE) as server:
        try:
            shell.wait_until(listening)
            server.send_signal(signal.SIGTERM)
            _, stderr = server.communicate(timeout=120)
        finally:
            server.kill()

    assert (server.returncode, stderr) == (130, "")
    assert not listening()
