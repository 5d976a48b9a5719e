"""Sweeps that lose a worker, a node or their driver, on three nodes with the home on S3."""

import json
import os
import signal
import subprocess
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from pyarrow import fs

from faultlens.distributed.cluster import environment
from faultlens.search.run import Run
from faultlens.search.sweep import TRIES
from faultlens.store.folder import Folder

pytestmark = pytest.mark.faults

HINDERED = Path(__file__).with_name("hindered.py")
# Nothing listens on these. The hub is never asked, since the tests' encoders are folders.
NOWHERE, MIRROR = "http://127.0.0.1:1", "http://127.0.0.1:2"


@pytest.fixture(scope="module")
def nodes(new_cluster):
    """A head that takes no trials, and two workers. None of them knows where the bucket is."""
    # SPT_NOENV keeps a process's title from overwriting the variables that it shows.
    unaware = {"AWS_ENDPOINT_URL": NOWHERE, "HF_ENDPOINT": NOWHERE, "SPT_NOENV": "1"}
    with environment(unaware), new_cluster(num_cpus=0, include_dashboard=False) as cluster:
        for _ in "ab":
            cluster.add_node(num_cpus=1)
        yield cluster


class Watched:
    """Commands on the cluster, in a home of their own, and what their workers report."""

    def __init__(self, shell, options, notes):
        self.shell, self._options, self._notes = shell, options, notes
        with environment(shell.variables):
            self.home = Folder.at(shell.variables["FAULTLENS_HOME"])
            self.home.names()

    def command(self, *arguments):
        return ["python", HINDERED, self._notes, *arguments[:2], *self._options, *arguments[2:]]

    @contextmanager
    def held(self, *arguments, workers=1):
        """Gives the driver, and each worker's report, once trial 0 stands still."""

        def holding():
            assert driver.poll() is None
            return len(list(self._notes.glob("held *"))) == workers

        with self.shell.start(*self.command(*arguments), stdout=subprocess.PIPE) as driver:
            try:
                self.shell.wait_until(holding)
                yield driver, {line["rank"]: line for line in self.reports(0) if line["held"]}
            finally:
                driver.kill()

    def reports(self, trial):
        lines = map(json.loads, (self._notes / "reports").read_text().splitlines())
        return [line for line in lines if line["trial"] == trial]

    def weights(self):
        everything = fs.FileSelector(self.home.path, recursive=True)
        paths = (Path(info.path) for info in self.home.filesystem.get_file_info(everything))
        found = (path for path in paths if path.suffix in (".safetensors", ".pt"))
        return [str(path.relative_to(self.home.path)) for path in found]

    def assert_went_on(self, held, outcome):
        """From the checkpoint, in other processes, which were told the driver's endpoints."""
        killed = {line["pid"] for line in held.values()}
        later = [line for line in self.reports(0) if line["pid"] not in killed]
        assert min(line["done"] for line in later) > held[0]["done"]
        assert outcome["trials"][0]["state"] == "complete"
        for line in self.reports(0):
            assert line["endpoints"] == [self.shell.variables["AWS_ENDPOINT_URL"], MIRROR]
        version = outcome["best"]["ref"].replace(":", "/")
        assert self.weights() == [f"models/{version}/weights.safetensors"]


@pytest.fixture
def watched(nodes, new_shell, bucket, tiny, tmp_path):
    shell = new_shell(**bucket, HF_ENDPOINT=MIRROR, FAULTLENS_HOME=f"s3://plant/{tmp_path.name}")
    brief = ["--set=epochs=4", "--set=patience=9", "--data", "s3://plant/labels.jsonl"]
    return Watched(shell, [*tiny[2:], *brief, "--address", nodes.address, "--json"], tmp_path)


def ending(driver):
    stdout, _ = driver.communicate(timeout=420)
    assert driver.returncode == 0
    return json.loads(stdout)


def test_a_killed_worker_is_replaced_and_hopeless_trials_fail_alone(watched, nodes):
    with watched.held("tune", "causal", "--trials", 3, "--name", "doomed") as (driver, held):
        os.kill(held[0]["pid"], signal.SIGKILL)
        outcome = ending(driver)

    watched.assert_went_on(held, outcome)
    _, killed, diverged = outcome["trials"]
    assert (killed["state"], diverged["state"]) == ("failed", "failed")
    assert "out of memory" in killed["error"]
    assert len(watched.reports(1)) == TRIES
    assert "diverged" in diverged["error"]
    assert len({line["pid"] for line in watched.reports(2)}) == 1
    logs = Path(nodes.head_node.get_logs_dir_path()).glob("worker-*")
    assert [log for log in logs if b" at unit " in log.read_bytes()] == []


def test_a_team_that_loses_one_worker_of_two_goes_on(watched):
    with watched.held("train", "bert", "--workers", 2, workers=2) as (driver, held):
        os.kill(held[1]["pid"], signal.SIGKILL)
        outcome = ending(driver)

    watched.assert_went_on(held, outcome)
    assert held[0]["node"] != held[1]["node"]


def test_a_sweep_whose_driver_is_killed_resumes_on_the_same_data_only(watched, tmp_path):
    sweep = ["tune", "causal", "--trials", 3]
    with watched.held(*sweep) as (_, held):
        (run,) = Run.all(watched.home)
        watched.shell.wait_until(lambda: len(run.trials()) == 2)
    finished = run.trials()

    more = tmp_path / "more.jsonl"
    more.write_text(json.dumps({"text": "The fan seized due to rust.", "label": "1"}))
    _, refusal = watched.shell.run(*watched.command(*sweep, "--resume", "--data", more), status=2)
    outcome = json.loads(watched.shell.run(*watched.command(*sweep, "--resume"))[0])

    assert "data has changed" in refusal
    assert run.trials()[1:] == finished
    watched.assert_went_on(held, outcome)


def test_the_trial_of_a_lost_node_goes_on_on_another(watched, nodes):
    with watched.held("tune", "causal", "--trials", 2) as (driver, held):
        (lost,) = (node for node in nodes.worker_nodes if node.node_id == held[0]["node"])
        nodes.remove_node(lost, allow_graceful=False)
        try:
            outcome = ending(driver)
        finally:
            nodes.add_node(num_cpus=1)

    watched.assert_went_on(held, outcome)
    assert watched.reports(0)[-1]["node"] != held[0]["node"]
    assert outcome["trials"][1]["state"] != "failed"


def test_serve_replicas_are_told_the_endpoints_too(watched, nodes):
    shell, port = watched.shell, watched.shell.free_port()
    shell.run("faultlens", "train", "keywords")
    command = ["faultlens", "serve", "--port", port, "--address", nodes.address]
    with shell.serving(port, *command) as client:
        answer = client.post("/v1/analyze", json={"text": "It failed due to wear."}).json()
        processes = psutil.Process().children(recursive=True)
        named = [process.as_dict(["cmdline", "environ"]) for process in processes]

    replicas = [each["environ"] for each in named if "ServeReplica" in str(each["cmdline"])]
    assert answer["sentences"][0]["causal"]["decision"] == "causal"
    assert len(replicas) >= 2
    for variables in replicas:
        assert variables["AWS_ENDPOINT_URL"] == shell.variables["AWS_ENDPOINT_URL"]
        assert variables["HF_ENDPOINT"] == MIRROR
