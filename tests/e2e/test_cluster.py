"""A head with no GPU, and two nodes that each declare one."""

import json
import sys
from pathlib import Path

import pytest
import yaml
from ray.core.generated.autoscaler_pb2 import ClusterConfig
from ray.experimental.internal_kv import internal_kv_get_gcs_client

import faultlens
from faultlens import FaultlensError
from faultlens.distributed.cluster import check_shared, cluster_nodes, connected
from faultlens.distributed.resources import Nodes
from faultlens.store.folder import Folder

ROOT = Path(__file__).parents[2]


def test_a_trial_of_two_gpu_workers_spans_both_gpu_nodes(cluster, shell, tiny):
    command = ["tune", "ner", *tiny, "--trials", 2, "--workers", 2, "--address", cluster.address]
    stdout, stderr = shell.run("faultlens", *command, "--json")
    trials = shell.trials(json.loads(stdout))

    assert "1 trial at a time, on 2 workers with 1 CPU and 1 GPU each" in stderr
    assert len(trials) == 2
    for trial in trials:
        assert trial["state"] != "failed"
        assert {seat["node"] for seat in trial["seats"]} == cluster.gpu_nodes
        assert [len(seat["gpus"]) for seat in trial["seats"]] == [1, 1]


def test_a_submitted_sweep_uses_each_gpu_and_ends_in_the_registry(cluster, shell, tiny):
    runtime = {"env_vars": shell.variables, "py_modules": ["platform/faultlens"]}
    submit = ["job", "submit", "--address", cluster.dashboard, "--runtime-env-json"]
    command = [sys.executable, "-m", "faultlens", "tune", "causal", *tiny, "--trials", 3]
    stdout, _ = shell.run("ray", *submit, json.dumps(runtime), "--", *command, cwd=ROOT)

    assert "2 trials at a time" in stdout
    (entry,) = shell.json("models", "list")["models"]
    assert (entry["ref"], entry["live"]) == ("causal:1", True)
    assert entry["card"]["dev"]["f1"] > 0.9
    trials = shell.trials({"run": next(shell.home.glob("runs/*"))})
    assert {trial["seats"][0]["node"] for trial in trials} == cluster.gpu_nodes


def test_more_gpus_than_the_cluster_has_are_refused(cluster, shell, tiny):
    command = ["train", "bert", *tiny, "--workers", 3, "--address", cluster.address]
    _, stderr = shell.run("faultlens", *command, status=2)

    assert "needs 3 GPUs, but at most 2" in stderr
    assert not (shell.home / "runs").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="It needs /proc.")
def test_a_home_that_other_nodes_cannot_see_is_refused(cluster, new_shell, tiny, tmp_path):
    # These nodes share a disk, but this path is another folder in each process.
    shell = new_shell(FAULTLENS_HOME="file:///proc/self/cwd/home")
    command = ["train", "bert", *tiny, "--address", cluster.address]
    _, stderr = shell.run("faultlens", *command, status=2, cwd=tmp_path)

    assert "results would be lost" in stderr
    assert not (tmp_path / "home/runs").exists()


def test_a_home_in_a_jobs_temporary_folder_is_refused(cluster, tmp_path):
    home = Folder.at(tmp_path / "runtime_resources/working_dir_files/home")
    home.write(".faultlens")

    with connected(cluster.address), pytest.raises(FaultlensError, match="would be lost"):
        check_shared(home)


def test_the_autoscalers_limits_count_as_the_cluster(cluster):
    config = ClusterConfig()
    config.node_group_configs.add(name="head", resources={"CPU": 1}, max_count=1)
    config.node_group_configs.add(name="gpu", resources={"CPU": 8, "GPU": 4}, max_count=2)
    with connected(cluster.address):
        # This is how an autoscaler tells the cluster what it may start.
        gcs = internal_kv_get_gcs_client()
        gcs.report_cluster_config(config.SerializeToString())
        try:
            assert cluster_nodes() == [Nodes(1, 0, 1), Nodes(8, 4, 2)]
        finally:
            gcs.report_cluster_config(ClusterConfig().SerializeToString())


@pytest.mark.faults
def test_a_sweep_works_with_its_data_and_home_on_s3(cluster, new_shell, bucket, tiny, tmp_path):
    shell = new_shell(**bucket, FAULTLENS_HOME="s3://plant/faultlens")
    options = [*tiny, "--data", "s3://plant/labels.jsonl", "--address", cluster.address]
    outcome = shell.json("tune", "causal", *options, "--trials", 2)
    (tmp_path / "report.txt").write_text("The pump leaked because of corrosion at unit 3.")
    analysis = shell.json("analyze", tmp_path / "report.txt")

    assert outcome["run"].startswith("s3://plant/faultlens/runs/")
    assert "failed" not in {trial["state"] for trial in outcome["trials"]}
    assert analysis["sentences"][0]["causal"]["decision"] == "causal"


def test_serve_run_answers_with_one_model_alone(
    cluster, shell, small_corpus, tmp_path, monkeypatch
):
    monkeypatch.setenv("FAULTLENS_HOME", str(shell.home))
    faultlens.train("keywords", small_corpus)
    config = yaml.safe_load((ROOT / "serve_apps/faultlens.yaml").read_text())
    port = config["http_options"]["port"] = shell.free_port()
    config["applications"][0]["args"] = {"home": str(shell.home)}
    (tmp_path / "app.yaml").write_text(yaml.safe_dump(config))

    command = ["serve", "run", "--address", cluster.address, tmp_path / "app.yaml"]
    with shell.serving(port, *command) as client:
        answer = client.post("/v1/analyze", json={"text": "It failed due to wear."}).json()

    assert answer["models"] == {"ner": None, "causal": "causal:1"}
    (sentence,) = answer["sentences"]
    assert (sentence["entities"], sentence["causal"]["decision"]) == (None, "causal")
