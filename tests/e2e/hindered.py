"""The `faultlens` command with trials that can be watched and struck: `hindered.py NOTES ARG...`

Each report of each worker adds a line to NOTES/reports. The first time that trial 0 is a quarter
done it stands still, with a checkpoint written, and waits to be killed. If the model is named
`doomed`, trial 1 is killed whenever it starts, as for want of memory, and trial 2 diverges.

Functions of a script travel to Ray's workers by value, so they keep no state in globals.
"""

import json
import os
import signal
import sys
import time
from functools import partial
from pathlib import Path

import ray

from faultlens.cli.main import main
from faultlens.distributed import hosts, tuning


def work(notes, real, trial, assignment, plan, report, rank=0):
    def note(done, held=False):
        line = {"trial": trial.id, "rank": rank, "done": done, "held": held, "pid": os.getpid()}
        line["node"] = ray.get_runtime_context().get_node_id()
        line["endpoints"] = [os.environ.get(name) for name in ("AWS_ENDPOINT_URL", "HF_ENDPOINT")]
        with (notes / "reports").open("a") as file:
            file.write(json.dumps(line) + "\n")

    def watched(result):
        done = json.loads(result["trial"])["done"]
        note(done, held := holds and done >= 0.25)
        if held:
            (notes / f"held {rank}").touch()
            time.sleep(600)
        report(result)

    doomed = assignment.run.request.name == "doomed"
    if doomed and trial.id == 1:
        note(0)
        os.kill(os.getpid(), signal.SIGKILL)
    if doomed and trial.id == 2:
        trial = trial.changed(settings=trial.settings.model_copy(update={"head_lr": 1e30}))

    from faultlens.training import loop

    holds = trial.id == 0 and not (notes / f"held {rank}").exists()
    loop.CHECKPOINT_SECONDS = 0 if holds else 600
    real(trial, assignment, plan, watched, rank)


def hinder(notes):
    if not isinstance(hosts._work, partial):
        hosts._work = partial(work, notes, hosts._work)


def hindered_host(notes):
    def team_worker(config):
        hinder(notes)
        hosts._team_worker(config)

    def host_trial(config, assignment, plan):
        hinder(notes)
        hosts._team_worker = team_worker
        hosts.host_trial(config, assignment, plan)

    return host_trial


if __name__ == "__main__":
    tuning.host_trial = hindered_host(Path(sys.argv.pop(1)))
    main()
