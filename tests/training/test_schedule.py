import pytest

from faultlens.models.presets import draft
from faultlens.training.schedule import Schedule


def make(epochs: int, epoch_steps: int, warmup: float = 0.1) -> Schedule:
    return Schedule(
        draft({"preset": "bert", "epochs": epochs, "warmup": warmup}), epoch_steps, None
    )


@pytest.mark.parametrize("total", [100, 30])
def test_the_rate_rises_and_falls_within_whatever_total_is_left(total):
    schedule = make(10, 10)
    schedule.total = total
    rates, peak = [schedule.rate(step) for step in range(total)], total // 10
    assert rates[:peak] == sorted(rates[:peak])
    assert rates[peak:] == sorted(rates[peak:], reverse=True)
    assert rates[peak] == 1
    assert 0 < rates[-1] < 0.05


@pytest.mark.parametrize(("epochs", "steps"), [(1, [2, 4, 6, 8]), (8, list(range(8, 65, 8)))])
def test_a_run_is_scored_each_epoch_and_each_quarter(epochs, steps):
    schedule, scored = make(epochs, 8), [0]
    for step in range(1, schedule.total + 1):
        if schedule.due(step, scored[-1]):
            scored.append(step)
    assert scored[1:] == steps


def test_a_mark_that_a_deadline_moves_is_not_scored_twice():
    schedule = Schedule(draft({"preset": "bert", "epochs": 4}), 100, deadline=None)
    schedule.total = 360
    assert schedule.due(90, last_scored=0)
    schedule.total = 368
    assert not schedule.due(92, last_scored=90)


@pytest.mark.parametrize(("least", "total"), [(0, 1), (40, 40), (900, 400)])
def test_a_deadline_already_past_leaves_the_least_steps(least, total):
    schedule = Schedule(draft({"preset": "bert", "epochs": 4}), 100, deadline=1.0, least=least)
    assert schedule.affordable(1, seconds=0.1) == total
