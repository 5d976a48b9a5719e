import pytest

from faultlens.search.proposals import Proposer
from faultlens.search.run import Request, Run
from faultlens.search.space import Space
from faultlens.search.sweep import TRIES, Assignment, Sweep
from faultlens.store.folder import home

SPACE = Space(preset="logreg", search={"regularization": {"low": 0.1, "high": 10}})


@pytest.fixture
def run():
    return Run.new(home(), Request(name="causal", space=SPACE, fingerprint="abc"))


@pytest.fixture
def new_sweep(run, small_datasets):
    dataset = small_datasets["causal"]
    return lambda: Sweep(Assignment(run, dataset), Proposer(SPACE, dataset), 3, lambda trial: None)


def test_a_lost_trial_goes_on_with_its_own_settings_before_any_new_one(new_sweep):
    sweep = new_sweep()
    first, second = sweep.next(), sweep.next()

    assert sweep.lose(second.changed(done=0.5), "Gone.") and sweep.lose(first, "Gone.")
    assert [sweep.next(), sweep.next(), sweep.next().id, sweep.next()] == [first, second, 2, None]


def test_a_trial_that_is_lost_every_time_fails_alone(new_sweep, run):
    sweep = new_sweep()
    goes_on = [sweep.lose(sweep.next(), "Gone.") for _ in range(TRIES)]

    assert goes_on == [True] * (TRIES - 1) + [False]
    assert [(trial.id, trial.state) for trial in run.trials()] == [(0, "failed")]
    assert sweep.waiting == [1, 2]


def test_a_lost_trial_that_never_found_room_is_left_to_resume(new_sweep, run):
    sweep = new_sweep()
    trial = sweep.next()
    run.checkpoints(trial).write("state")
    sweep.lose(trial, "Gone.")

    assert new_sweep().next() == trial
    assert run.checkpoints(trial).names() == ["state"]
