"""Where a run's trials go: this process, a private Ray on this machine, or a cluster."""

import os
from contextlib import ExitStack
from dataclasses import dataclass

from faultlens.core.document import Dataset
from faultlens.core.errors import FaultlensError
from faultlens.core.settings import Settings
from faultlens.distributed.resources import Plan, plan, this_machine
from faultlens.models.checkpoints import encoder_of
from faultlens.reports.progress import TrialBars, say
from faultlens.search.budget import Budget, flops
from faultlens.search.proposals import Proposer
from faultlens.search.run import Run
from faultlens.search.sweep import Assignment, Sweep
from faultlens.training.memory import gpu_bytes


@dataclass(frozen=True)
class Compute:
    trials: int = 1
    workers: int = 1
    gpu: bool | None = None
    address: str | None = None
    budget: Budget | None = None


def carry_out(run: Run, proposer: Proposer, dataset: Dataset, compute: Compute) -> None:
    """Run the trials that `run` still lacks. All that can be refused is, before it is stored."""
    neural = any(settings.neural for settings in proposer.candidates())
    if compute.workers > 1 and not proposer.first.neural:
        raise FaultlensError(f"{proposer.first.preset} trains on one worker. Leave out --workers.")
    local = (compute.address or os.environ.get("RAY_ADDRESS") or "local") == "local"
    in_process = local and compute.trials == compute.workers == 1

    with ExitStack() as stack:
        if not in_process:
            from faultlens.distributed import cluster, tuning

            local = cluster.is_local(compute.address)
        if not local:
            stack.enter_context(cluster.connected(compute.address))
            cluster.check_shared(run.home)
        nodes = this_machine() if local else cluster.cluster_nodes()
        needed = max(map(gpu_bytes, proposer.candidates()))
        gpu = compute.gpu if neural else False
        resources = plan(nodes, compute.trials, compute.workers, gpu, needed)
        if compute.budget:
            speed = resources.workers * flops(resources.cpus, resources.gpu)
            compute.budget.check(proposer.first, dataset, speed, team=resources.workers > 1)
        for settings in proposer.candidates():
            check_encoder(settings)
        say(
            f"{len(dataset.train):,} training and {len(dataset.dev):,} dev records "
            f"({dataset.language}), {proposer.first.encoder or proposer.first.preset}."
        )
        several = sum(group.count for group in nodes) > 1
        say(f"Plan: {resources}, {'on the cluster' if several else 'on one machine'}.")

        run.store()
        deadline = compute.budget.deadline if compute.budget else None
        assignment = Assignment(run, dataset, deadline)
        bars = stack.enter_context(TrialBars(list(proposer.distributions)))
        sweep = Sweep(assignment, proposer, compute.trials, bars)
        if in_process:
            _run_here(sweep, assignment, resources)
        elif sweep.waiting:
            # Ray Train frees a pruned trial's workers by way of the dashboard.
            prunes_teams = compute.workers > 1 and compute.trials > 1
            with cluster.connected(compute.address, dashboard=prunes_teams):
                tuning.run_sweep(sweep, assignment, resources)
    if resources.gpu and any(s.device == "cpu" for trial in run.trials() for s in trial.seats):
        say("Workers were given GPUs but trained on their CPUs: their torch has no CUDA support.")


def check_encoder(settings: Settings) -> None:
    """Load it once here, where its faults can be told at once."""
    if settings.encoder:
        from faultlens.models import pretrained

        pretrained.load_vocabulary(encoder_of(settings))
        pretrained.load_model(encoder_of(settings), settings.dropout)


def _run_here(sweep: Sweep, assignment: Assignment, resources: Plan) -> None:
    from faultlens.search.attempt import attempt
    from faultlens.training.team import Team

    while trial := sweep.next():
        for record in attempt(trial, assignment, Team.alone(resources.gpu)):
            sweep.update(record)
