"""The files in cluster/, against Ray's own validators and against the code that they run."""

import re
import shlex
import tomllib
import zipfile
from pathlib import Path

import pytest
import typer
import yaml
from ray._private import state
from ray._private.runtime_env.packaging import create_package
from ray.autoscaler._private.kuberay.autoscaling_config import (
    _derive_autoscaling_config_from_ray_cr,
)
from ray.autoscaler._private.util import prepare_config, validate_config
from ray.core.generated.autoscaler_pb2 import ClusterConfig
from ray.runtime_env import RuntimeEnv
from ray.serve._private.build_app import build_app
from ray.serve.schema import ServeDeploySchema

import faultlens
from faultlens.cli.main import app
from faultlens.distributed.cluster import cluster_nodes
from faultlens.distributed.limits import limits
from faultlens.distributed.resources import Plan, plan
from faultlens.search.budget import Budget
from faultlens.search.space import load_space
from faultlens.serving.app import build

ROOT = Path(__file__).parents[2]
TEXTS = {path.name: path.read_text() for path in ROOT.glob("cluster/*")}
GUIDE = (ROOT / "docs/cluster.md").read_text()
EVERYTHING = "\n".join([*TEXTS.values(), GUIDE])
FILES = {Path(name).stem: yaml.safe_load(TEXTS[name]) for name in TEXTS if name.endswith(".yaml")}
TRAINING = FILES["raycluster"]["spec"]
SERVING = FILES["rayservice"]["spec"]["rayClusterConfig"]
COMMANDS = re.findall(r"(?m)(?:^|-- |entrypoint: |-m )faultlens ([a-z][^#\n]*)", EVERYTHING)


def autoscaling(spec):
    """What KubeRay's autoscaler makes of a cluster. Ray validates it."""
    metadata = {"name": "any", "namespace": "any"}
    return _derive_autoscaling_config_from_ray_cr({"metadata": metadata, "spec": spec})


def containers(spec):
    groups = [spec["headGroupSpec"], *spec["workerGroupSpecs"]]
    return [group["template"]["spec"]["containers"][0] for group in groups]


@pytest.mark.parametrize("line", sorted(set(COMMANDS)))
def test_each_embedded_command_is_one_that_the_cli_takes(line):
    command, words = typer.main.get_command(app), shlex.split(line)
    while hasattr(command, "commands"):
        command = command.commands[words.pop(0)]
    given = command.make_context("faultlens", words).params

    if "space" in given:
        load_space(given["space"])
    if given.get("budget"):
        Budget.parse(given["budget"], 0)


def test_the_launcher_file_fits_rays_schema():
    validate_config(prepare_config(FILES["launcher"]))


@pytest.mark.parametrize("config", [autoscaling(TRAINING), FILES["launcher"]])
def test_a_sweep_is_planned_on_gpu_workers_that_are_scaled_to_zero(config, monkeypatch):
    declared = ClusterConfig.FromString(limits(config))
    monkeypatch.setattr(state.state, "get_cluster_config", lambda: declared)

    assert config["available_node_types"]["gpu"]["min_workers"] == 0
    assert plan(cluster_nodes(), 12, 1, None) == Plan(workers=1, cpus=2, gpu=True, concurrent=4)
    assert plan(cluster_nodes(), 12, 2, None) == Plan(workers=2, cpus=2, gpu=True, concurrent=2)


def test_a_launchers_node_types_may_leave_out_their_limits_and_have_fractions():
    kinds = {"head": {"resources": {"CPU": 2}}, "gpu": {"resources": {"CPU": 3.5, "GPU": 1.0}}}
    config = {"head_node_type": "head", "max_workers": 3, "available_node_types": kinds}
    head, gpu = ClusterConfig.FromString(limits(config)).node_group_configs

    assert (head.max_count, gpu.max_count, dict(gpu.resources)) == (1, 3, {"CPU": 3, "GPU": 1})


def test_each_training_head_declares_its_limits():
    hook = containers(TRAINING)[0]["lifecycle"]["postStart"]["exec"]["command"]

    for commands in (hook, FILES["launcher"]["head_start_ray_commands"]):
        assert f"python -m {limits.__module__}" in commands[-1]


def test_the_service_names_real_deployments_and_has_room_for_all_their_replicas():
    config = yaml.safe_load(FILES["rayservice"]["spec"]["serveConfigV2"])
    (application,) = ServeDeploySchema(**config).applications
    faultlens.train("keywords")
    faultlens.train("glossary")
    built = {d.name: d for d in build_app(build(application.args), name="any").deployments}
    workers = autoscaling(SERVING)["available_node_types"]["gpu"]

    assert application.import_path == f"{build.__module__}:{build.__name__}"
    for resource, option in {"CPU": "num_cpus", "GPU": "num_gpus"}.items():
        needed = sum(
            built[given.name]._deployment_config.autoscaling_config.max_replicas
            * getattr(given.ray_actor_options, option)
            for given in application.deployments
        )
        assert needed <= workers["max_workers"] * workers["resources"][resource]


def test_both_clusters_need_a_token_and_every_serving_pod_gets_the_key_from_a_secret():
    assert TRAINING["authOptions"] == SERVING["authOptions"] == {"mode": "token"}
    for container in containers(SERVING):
        variables = {variable["name"]: variable for variable in container["env"]}
        secret = variables["FAULTLENS_API_KEY"]["valueFrom"]["secretKeyRef"]
        assert f"secret generic {secret['name']} --from-literal={secret['key']}=" in GUIDE


def test_jobs_are_sent_to_the_training_cluster_with_its_token():
    name = FILES["raycluster"]["metadata"]["name"]
    (submit,) = FILES["retrain"]["spec"]["jobTemplate"]["spec"]["template"]["spec"]["containers"]
    address, token = submit["env"]

    assert FILES["rayjob"]["spec"]["clusterSelector"] == {"ray.io/cluster": name}
    assert address["value"] == f"http://{name}-head-svc:8265"
    assert token["valueFrom"]["secretKeyRef"] == {"name": name, "key": "auth_token"}


def test_versions_are_those_that_are_pinned():
    pins = (ROOT / "constraints.txt").read_text()
    version = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]

    for spec in (TRAINING, SERVING):
        assert f"\nray=={spec['rayVersion']}\n" in pins
    assert f"Python {re.search(r'FROM python:([0-9.]+)', TEXTS['Dockerfile'])[1]} " in pins
    assert set(re.findall(r"/faultlens:(\S+)-(?:cpu|cuda)", EVERYTHING)) == {version}


def test_a_jobs_upload_carries_the_package_with_its_search_spaces(tmp_path):
    (module,) = RuntimeEnv(**FILES["runtime_env"])["py_modules"]
    upload = tmp_path / "upload.zip"
    create_package(str(ROOT / module), upload, include_gitignore=True, include_parent_dir=True)

    names = zipfile.ZipFile(upload).namelist()
    assert {"faultlens/__main__.py", "faultlens/search_spaces/ner.yaml"} <= set(names)
    # A `working_dir` would upload whatever reports lie where the command ran.
    assert "working_dir" not in FILES["runtime_env"]
    assert all(name.startswith("faultlens/") for name in names)
