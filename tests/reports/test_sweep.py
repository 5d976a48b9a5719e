import re

import optuna
import pytest
from optuna.storages.journal import JournalFileBackend

from faultlens.data.datasets import load_dataset
from faultlens.reports.sweep import render, write_report
from faultlens.reports.sweep_charts import Axis, history
from faultlens.search.proposals import Proposer
from faultlens.search.run import Request, Run
from faultlens.search.space import Space
from faultlens.search.trial import Scored
from faultlens.store.folder import home

SPACE = Space(preset="cnn", search={"head_lr": {"factor": 3}, "batch_size": [16, 32]})
SCRIPT = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def proposer(small_corpus):
    return Proposer(SPACE, load_dataset(small_corpus, "causal"))


def swept(proposer, scores):
    """A run with a trial for each score. `None` is a failure."""
    run = Run.new(home(), Request(name="causal", space=SPACE, fingerprint="0"))
    run.store()
    for number, score in enumerate(scores):
        trial = proposer.propose(number, [])
        if score is None:
            run.finish(trial.failed(SCRIPT))
            continue
        curve = [Scored(done=done, epoch=2 * done, dev_f1=score * done) for done in (0.5, 1)]
        run.finish(trial.changed(state="complete", leading=True, history=tuple(curve)))
    return run


def test_the_page_ranks_the_trials_and_needs_no_other_file(proposer):
    page = render(swept(proposer, [0.8 + n % 7 / 100 for n in range(12)]))
    assert re.findall(r"<tr class=.*\s+<td>(\d+)", page)[:2] == ["6", "5"]
    for part in ("Leaderboard", "History", "ranking that each setting explains", "F1 by epoch"):
        assert part in page
    assert not re.search(r"<script|<link|src=|href=|url\(|@import", page)


def test_the_page_says_when_trials_are_too_few_for_importance(proposer):
    assert "too few trials to measure importance" in render(swept(proposer, [0.8, 0.9]))


def test_an_error_message_stays_text(proposer):
    page = render(swept(proposer, [0.8, None]))
    assert SCRIPT not in page and "&lt;script&gt;alert(1)" in page


@pytest.mark.parametrize("scores", [[], [None], [0.0], [1.0] * 11])
def test_a_run_with_little_to_show_still_has_a_page(proposer, scores):
    page = render(swept(proposer, scores))
    assert ("No trial has given a model" in page) == (scores in ([], [None]))
    assert not re.search(r"\b(nan|inf|None)\b", page)


def test_the_study_holds_each_trial_once_however_often_it_is_written(proposer):
    run = swept(proposer, [0.7, None, 0.9])
    write_report(run, proposer)
    write_report(run, proposer)
    assert "report.html" in run.folder.names()
    storage = optuna.storages.JournalStorage(JournalFileBackend(f"{run.folder}/study.log"))
    study = optuna.load_study(study_name=run.id, storage=storage)
    assert [trial.value for trial in study.trials] == [0.7, None, 0.9]
    assert study.best_params.keys() == SPACE.search.keys()


def test_one_diverged_trial_does_not_flatten_the_chart(proposer):
    assert history(swept(proposer, [0.9, 0.91, 0.1, 0.92, 0.89, 0.9]).trials()).y.low > 0.8


def test_ticks_are_round_and_whole_for_whole_numbers():
    assert list(Axis.over([0.83, 0.91]).ticks.values())[:3] == ["0.82", "0.84", "0.86"]
    assert list(Axis.over([0, 2], most=12).ticks.values()) == ["0", "1", "2"]
