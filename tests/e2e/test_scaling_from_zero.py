"""A head that takes no trials, as in cluster/launcher.yaml. The test plays the autoscaler."""

import json
import subprocess
from pathlib import Path

import pytest
from ray.autoscaler.v2.sdk import get_cluster_status

pytestmark = pytest.mark.faults

LAUNCHER = Path(__file__).parents[2] / "cluster/launcher.yaml"


@pytest.fixture(scope="module")
def head(new_cluster, new_shell):
    with new_cluster(num_cpus=0, include_dashboard=False) as cluster:
        shell = new_shell(RAY_ADDRESS=cluster.address)
        cluster.limits, _ = shell.run("python", "-m", "faultlens.distributed.limits", LAUNCHER)
        yield cluster


def test_the_head_publishes_the_launchers_limits(head):
    assert "cpus=4, gpus=1, count=4" in head.limits


def test_a_home_that_later_nodes_would_not_have_is_refused(head, new_shell, tiny, tmp_path):
    shell = new_shell(FAULTLENS_HOME=None, HOME=str(tmp_path), RAY_ADDRESS=head.address)
    (tmp_path / ".ray").symlink_to(Path.home() / ".ray")
    _, stderr = shell.run("faultlens", "train", "bert", *tiny, status=2)

    assert "results would be lost" in stderr


def test_a_sweep_asks_for_a_gpu_worker_and_uses_it_when_it_comes(head, new_shell, bucket, tiny):
    shell = new_shell(**bucket, FAULTLENS_HOME="s3://plant/faultlens", RAY_ADDRESS=head.address)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}

    def gpu_wanted():
        assert driver.poll() is None, driver.stderr.read()
        groups = get_cluster_status(head.address).resource_demands.placement_group_demand
        return any("GPU" in each.bundle for group in groups for each in group.bundles_by_count)

    with shell.start(
        "faultlens", "tune", "causal", *tiny, "--trials", 2, "--json", **pipes
    ) as driver:
        try:
            shell.wait_until(gpu_wanted)
            head.add_node(num_cpus=2, num_gpus=1)
            stdout, stderr = driver.communicate(timeout=420)
        finally:
            driver.kill()

    assert driver.returncode == 0, stderr
    assert "and 1 GPU, on the cluster" in stderr
    trials = json.loads(stdout)["trials"]
    assert [trial.get("error") for trial in trials] == [None, None]
