import pytest

from faultlens import FaultlensError
from faultlens.models.presets import draft
from faultlens.search.budget import Budget
from faultlens.search.run import Request, Run
from faultlens.search.space import Space
from faultlens.search.trial import Scored, Trial, winner
from faultlens.store.folder import home

REQUEST = Request(name="causal", space=Space(preset="bert"), fingerprint="abc")


def finished(number, *scores):
    history = tuple(Scored(done=1, epoch=e, dev_f1=f1) for e, f1 in enumerate(scores))
    settings = draft({"preset": "bert"})
    return Trial(id=number, settings=settings, state="complete", history=history, leading=True)


def stored(request=REQUEST):
    run = Run.new(home(), request)
    run.store()
    return run


def test_a_trial_counts_with_its_best_epoch_and_not_its_last():
    best = winner([finished(0, 0.9, 0.5), finished(1, 0.6, 0.7)])

    assert (best.id, best.dev_f1) == (0, 0.9)


def test_only_the_winners_weights_and_a_running_trials_are_kept():
    run, trials = stored(), [finished(0, 0.5), finished(1, 0.8), finished(2, 0.9)]
    for trial in trials:
        run.model(trial).write("weights")
        run.checkpoints(trial).write("state")
    run.finish(trials[0])
    run.finish(trials[1])

    assert [run.work(trial).names() for trial in trials] == [
        [],
        ["model"],
        ["checkpoints", "model"],
    ]


def test_weights_that_a_kill_left_behind_are_cleared():
    run, (loser, best) = stored(), [finished(0, 0.5), finished(1, 0.8)]
    for trial in (loser, best):
        run.model(trial).write("weights")
        run.checkpoints(trial).write("state")
        (run.folder / "trials").write(f"{trial.id}.json", trial.model_dump_json())
    run.tidy()
    assert [run.work(trial).names() for trial in (loser, best)] == [[], ["model"]]

    (run.folder / "registered").write("1.1")
    run.tidy()
    assert (run.folder / "work").names() == []


def test_a_record_that_cannot_be_stored_is_explained_and_costs_no_checkpoint():
    run, trial = stored(), finished(0, 0.5)
    run.checkpoints(trial).write("state")
    run.folder.write("trials")

    with pytest.raises(FaultlensError, match=r"Cannot store 0.json in .*--resume"):
        run.finish(trial)
    assert run.checkpoints(trial).names() == ["state"]


def test_a_half_written_record_leaves_its_trial_unfinished():
    run, trial = stored(), finished(0, 0.5)
    run.start(trial)
    (run.folder / "trials").write("0.json", trial.model_dump_json()[:40])

    assert (run.trials(), run.unfinished()) == ([], [trial])


def test_an_interrupted_run_can_be_resumed_after_the_same_command_has_run_again():
    interrupted, again = stored(), stored()
    again.hand_over(finished(0, 0.5), 1)

    assert Run.resume(home(), REQUEST) == interrupted


def test_resuming_with_changed_data_is_refused():
    stored()

    with pytest.raises(FaultlensError, match="data has changed"):
        Run.resume(home(), REQUEST.model_copy(update={"fingerprint": "other"}))


@pytest.mark.parametrize(("text", "seconds"), [("90s", 90), ("1.5h", 5400), ("1h 30M", 5400)])
def test_budgets_are_read_in_seconds(text, seconds):
    assert Budget.parse(text, began=0).seconds == seconds
