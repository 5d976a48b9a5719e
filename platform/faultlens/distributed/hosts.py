"""What runs on the cluster: a trial in its Tune actor, or in a group of Ray Train workers."""

import os
from collections.abc import Callable
from typing import Any

import ray
from ray import tune

from faultlens.distributed.resources import Plan
from faultlens.search.sweep import Assignment
from faultlens.search.trial import Seat, Trial


def host_trial(config: dict[str, str], assignment: Assignment, plan: Plan) -> None:
    """Ray Train takes many seconds to start, so only a trial of several workers pays for it."""
    trial = Trial.model_validate_json(config["trial"])
    try:
        if plan.workers == 1:
            _work(trial, assignment, plan, tune.report)
        else:
            _start_team(trial, assignment, plan)
    except Exception as error:
        # Tune tells a searcher only that a trial broke, so the reason goes first. Raising then
        # discards this actor, whose memory or GPU may be in no state for another trial.
        reason = (str(error).strip() or repr(error)).splitlines()[-1]
        tune.report(_as_result(trial.changed(error=reason.rstrip(".") + ".")))
        raise


def _start_team(trial: Trial, assignment: Assignment, plan: Plan) -> None:
    from ray.train import RunConfig, ScalingConfig
    from ray.train.torch import TorchConfig, TorchTrainer
    from ray.tune.integration.ray_train import TuneReportCallback

    # Ray Train takes in one report at each check, and workers wait until it has.
    os.environ["RAY_TRAIN_HEALTH_CHECK_INTERVAL_S"] = "0.2"
    storage = assignment.run.work(trial)
    # Torch asks DNS for the name of each peer, even of this machine.
    self_contained = storage.local and ray.util.get_node_ip_address() == "127.0.0.1"
    no_lookups = {"env_vars": {"RES_OPTIONS": "attempts:0"}} if self_contained else None
    TorchTrainer(
        _team_worker,
        train_loop_config={"trial": trial, "assignment": ray.put(assignment), "plan": plan},
        # Each worker's torch then chooses: NCCL on GPUs, Gloo on CPUs.
        torch_config=TorchConfig(backend="undefined"),
        scaling_config=ScalingConfig(
            num_workers=plan.workers, use_gpu=plan.gpu, resources_per_worker=plan.worker
        ),
        # mypy sees the signature of Ray Train V1, which V2 replaces on import.
        run_config=RunConfig(
            name="ray",
            storage_path=storage.path,
            storage_filesystem=storage.filesystem,
            worker_runtime_env=no_lookups,  # type: ignore[call-arg]
            callbacks=[TuneReportCallback()],  # type: ignore[list-item]
        ),
    ).fit()


def _team_worker(config: dict[str, Any]) -> None:
    from ray import train

    rank = train.get_context().get_world_rank()
    _work(config["trial"], ray.get(config["assignment"]), config["plan"], train.report, rank)


def _work(
    trial: Trial, assignment: Assignment, plan: Plan, report: Callable[..., None], rank: int = 0
) -> None:
    # Imported here, so that the processes that only direct a trial start seconds sooner.
    import torch

    from faultlens.search.attempt import attempt
    from faultlens.training.team import Team

    torch.set_num_threads(plan.cpus)
    device = Team.alone(plan.gpu).device
    if device.type == "cuda" and plan.workers > 1:
        from ray.train.torch import get_device

        device = get_device()
    team = Team(device, rank, plan.workers)
    seat = Seat(
        device=str(team.device),
        threads=torch.get_num_threads(),
        node=ray.get_runtime_context().get_node_id(),
        gpus=tuple(map(str, ray.get_gpu_ids())),
    )
    for record in attempt(trial.changed(seats=tuple(team.gather(seat))), assignment, team):
        report(_as_result(record))


def _as_result(trial: Trial) -> dict[str, str]:
    return {"trial": trial.model_dump_json()}
