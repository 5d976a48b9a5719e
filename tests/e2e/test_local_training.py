import json
import signal
import time
from pathlib import Path

import pytest
import torch
import yaml
from safetensors.torch import load_file

# Rates from hopeless to good, so that some trials deserve pruning.
SPACE = {
    "preset": "bert-crf",
    "search": {"head_lr": [1e-9], "encoder_lr": {"low": 1e-9, "high": 1e-8, "log": True}},
}


@pytest.fixture
def sweep(tmp_path, small_corpus, tiny_bert, quick_settings):
    space = tmp_path / "space.yaml"
    space.write_text(yaml.safe_dump({**SPACE, "settings": quick_settings}))
    return ["tune", space, "--data", small_corpus, "--encoder", tiny_bert]


def test_two_ray_train_workers_end_with_the_model_that_one_does(shell, tiny):
    command = ["train", "bert-crf", *tiny, "--set=dropout=0", "--set=epochs=4"]
    alone = shell.json(*command)
    shared = shell.json(*command, "--workers", 2)

    assert len(shell.trials(shared)[0]["seats"]) == 2
    assert shared["best"]["dev_f1"] == alone["best"]["dev_f1"] > 0.5
    one, two = (load_file(shell.home / f"models/ner/{n}/weights.safetensors") for n in (1, 2))
    torch.testing.assert_close(
        one["head.score.1.weight"], two["head.score.1.weight"], atol=1e-3, rtol=0
    )


def test_a_sweep_prunes_poor_trials_and_registers_the_best(shell, sweep, small_corpus):
    stdout, stderr = shell.run("faultlens", *sweep, "--trials", 4, "--json")
    outcome = json.loads(stdout)

    assert stderr.index("Plan: ") < stderr.index("trial 0")
    first, *others = outcome["trials"]
    assert (first["state"], first["params"]["head_lr"]) == ("complete", 1e-2)
    assert len(others) == 3
    assert "pruned" in {trial["state"] for trial in others}
    assert outcome["best"]["dev_f1"] == max(trial["dev_f1"] for trial in outcome["trials"]) > 0.8
    assert shell.json("evaluate", outcome["best"]["ref"], "--data", small_corpus)["f1"] > 0.8
    weights = [path for path in shell.home.rglob("*") if path.suffix in (".safetensors", ".pt")]
    assert weights == [shell.home / "models/ner/1/weights.safetensors"]


@pytest.mark.faults
def test_a_budget_too_short_for_one_whole_trial_still_gives_a_model(shell, sweep):
    endless = ["--set=epochs=100000", "--set=patience=100000", "--set=warmup=0"]
    began = time.time()
    outcome = shell.json(*sweep, *endless, "--budget", "60s")

    # The limit is loose: this shows that the budget ended the run, and is no test of speed.
    assert time.time() - began < 180
    assert [trial["shortened"] for trial in outcome["trials"]] == [True]
    assert outcome["best"]["live"]


@pytest.mark.faults
@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_sweep_keeps_its_finished_trials_and_goes_on(shell, sweep, ending):
    def finished():
        records = shell.home.glob("runs/*/trials/*")
        return {file.name: text for file in records if (text := file.read_text())}

    with shell.start("faultlens", *sweep, "--trials", 500) as process:
        shell.wait_until(lambda: len(finished()) >= 2)
        process.send_signal(ending)
    assert process.returncode == (-ending if ending == signal.SIGKILL else 130)
    before = finished()
    outcome = shell.json(*sweep, "--trials", len(before) + 2, "--resume")

    assert [trial["id"] for trial in outcome["trials"]] == list(range(len(before) + 2))
    assert before.items() <= finished().items()
    assert Path(outcome["run"], "report.html").exists()
