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
