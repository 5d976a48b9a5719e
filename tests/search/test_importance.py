import random
from math import log

from faultlens.models.presets import draft
from faultlens.search.importance import Importance, importances
from faultlens.search.space import Around, Range
from faultlens.search.trial import Scored, Trial

SEARCH = {
    "batch_size": [16, 32],
    "head_lr": Around(factor=10),
    "context": ["gru", "transformer"],
    "relative_k": Range(low=1, high=15),
}


def sweep(count, score, seed=0):
    """Its batch size follows its rate, as when a search settles on one region."""
    chance = random.Random(seed)
    trials = []
    for number in range(count):
        rate = 10 ** chance.uniform(-4, -2)
        drawn = {
            "head_lr": rate,
            "batch_size": 32 if rate * chance.uniform(0.5, 2) > 1e-3 else 16,
            "context": chance.choice(SEARCH["context"]),
            "relative_k": chance.randint(1, 15),
        }
        settings = draft({"preset": "bilstm-crf", **drawn})
        scored = Scored(done=1, epoch=1, dev_f1=score(settings, chance))
        trials.append(Trial(id=number, settings=settings, state="complete", history=(scored,)))
    return trials


def peaked(settings, chance):
    return 0.9 - 0.02 * log(settings.head_lr / 3e-3) ** 2 + chance.gauss(0, 0.005)


def test_a_setting_that_only_moves_with_the_cause_gets_no_credit():
    found = importances(SEARCH, sweep(30, peaked))
    assert next(iter(found)) == "head_lr" and found["head_lr"].share > 0.8
    assert [name for name in found if found[name].beyond_chance] == ["head_lr"]


def test_noise_is_seldom_called_important():
    sweeps = (sweep(12, lambda _, chance: chance.random(), seed) for seed in range(100))
    found = [importances(SEARCH, trials).values() for trials in sweeps]
    assert sum(any(each.beyond_chance for each in values) for values in found) <= 10


def test_a_setting_needs_ten_trials_in_which_it_applied():
    assert importances(SEARCH, sweep(9, peaked)) == {}
    assert SEARCH.keys() - importances(SEARCH, sweep(12, peaked)).keys() == {"relative_k"}


def test_equal_scores_give_no_importance():
    assert set(importances(SEARCH, sweep(12, lambda *_: 1.0)).values()) == {Importance()}
