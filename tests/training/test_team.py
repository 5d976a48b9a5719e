"""Workers change the speed and not the result. Run as a script, this file is one worker."""

import os
import subprocess
import sys
from dataclasses import astuple
from pathlib import Path

import pytest
import torch
from torch import distributed
from torch.nn.utils import parameters_to_vector

from faultlens.core.scores import Counts
from faultlens.data.datasets import load_dataset, make_dataset
from faultlens.models.presets import PRESETS, draft, settle
from faultlens.training import loop
from faultlens.training.team import Team

NEURAL = [name for name in PRESETS if draft({"preset": name}).neural]
# Of 37 records, batches of 9 split unevenly, and the last leaves a worker with nothing.
BRIEF = {"epochs": 1, "batch_size": 9, "dropout": 0, "context_size": 8}
TRAIN_RECORDS, DEV_RECORDS = 37, 5
RUNS = {name: {"preset": name} for name in NEURAL} | {
    "frozen layers": {"preset": "rs-electra", "frozen_layers": 1}
}


def train(choices: dict, team: Team, corpus: Path, bert: Path, electra: Path, xlnet: Path) -> dict:
    preset, task = choices["preset"], draft(choices).task
    whole = load_dataset(corpus, task)
    dataset = make_dataset(task, whole.train[:TRAIN_RECORDS], whole.dev[:DEV_RECORDS], "part")
    encoder = electra if "electra" in preset else xlnet if "xlnet" in preset else bert
    trainer = loop.Loop(
        settle({**BRIEF, **choices, "encoder": str(encoder)}, dataset), dataset, team
    )
    before = parameters_to_vector(trainer.network.parameters()).detach()
    list(trainer.run())
    change = parameters_to_vector(trainer.network.parameters()).detach() - before
    return {"change": change, "best": astuple(trainer.best), "history": trainer.history}


def work(rank: int, folder: Path, *inputs: Path) -> None:
    Team.precision = torch.float32
    # So that the two workers take a batch in different numbers of parts.
    loop.PASS_TOKENS["cpu"] = 60
    distributed.init_process_group("gloo", (folder / "meeting").as_uri(), rank=rank, world_size=2)
    team = Team(torch.device("cpu"), rank, 2)
    results = {name: train(choices, team, *inputs) for name, choices in RUNS.items()}
    torch.save(results, folder / f"{rank}.pt")
    distributed.destroy_process_group()


@pytest.fixture(scope="module")
def inputs(small_corpus, tiny_bert, tiny_electra, tiny_xlnet) -> list[Path]:
    return [small_corpus, tiny_bert, tiny_electra, tiny_xlnet]


@pytest.fixture(scope="module")
def two_workers(inputs, tmp_path_factory) -> list[dict]:
    """Each worker's results. They take long to start, so one pair does every run."""
    folder = tmp_path_factory.mktemp("team")
    loopback = os.environ | {"GLOO_SOCKET_IFNAME": "lo0" if sys.platform == "darwin" else "lo"}
    workers = [
        subprocess.Popen([sys.executable, __file__, rank, folder, *inputs], env=loopback)
        for rank in "01"
    ]
    try:
        assert [worker.wait(timeout=300) for worker in workers] == [0, 0]
    finally:
        for worker in workers:
            worker.kill()
    return [torch.load(folder / f"{rank}.pt") for rank in "01"]


@pytest.mark.parametrize("run", RUNS)
def test_two_workers_end_with_the_weights_and_scores_of_one(run, two_workers, inputs):
    first, second = (results[run] for results in two_workers)
    alone = train(RUNS[run], Team.alone(gpu=False), *inputs)
    assert torch.equal(first["change"], second["change"])
    assert (first["change"] - alone["change"]).norm() < 1e-3 * alone["change"].norm()
    assert first["history"] == second["history"] == alone["history"]


def test_five_dev_sentences_on_two_workers_are_scored_once_each(two_workers, small_datasets):
    entities = sum(len(record.entities) for record in small_datasets["ner"].dev[:DEV_RECORDS])
    assert [Counts(*results["bert-crf"]["best"]).support for results in two_workers] == [
        entities
    ] * 2


if __name__ == "__main__":
    work(int(sys.argv[1]), *map(Path, sys.argv[2:]))
