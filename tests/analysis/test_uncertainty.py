import numpy as np
import pytest
from scipy import stats

from faultlens.analysis.bootstrap import intervals
from faultlens.analysis.marks import Marks
from faultlens.analysis.significance import holm, over_folds, over_seeds
from faultlens.core.scores import Counts

HIT, MISS = Counts(correct=1), Counts(missed=1)


def marks(groups):
    return Marks({str(number): counts for number, counts in enumerate(groups)}, {}, [], 0.0, [])


def scoring(*percents):
    return [marks([Counts(percent, 100 - percent, 100 - percent)]) for percent in percents]


def test_the_interval_of_a_proportion_is_the_binomial_one():
    expected = stats.binom.interval(0.95, 400, 0.75)
    found = intervals([HIT] * 300 + [MISS] * 100).recall
    assert found == pytest.approx([end / 400 for end in expected], abs=0.006)


def test_errors_that_come_in_groups_widen_the_interval():
    low, high = intervals([HIT] * 300 + [MISS] * 100).f1
    wide_low, wide_high = intervals([Counts(correct=10)] * 30 + [Counts(missed=10)] * 10).f1
    assert wide_high - wide_low > 2.5 * (high - low)


def test_one_group_has_no_interval():
    assert intervals([Counts(5, 1, 2)]) is None


def test_the_test_over_folds_is_the_paired_t_test_with_a_wider_variance():
    a, b = (90, 92, 88, 91, 93), (88, 91, 88, 87, 90)
    corrected = stats.ttest_rel(a, b).statistic * (1 / 5 / (1 / 5 + 1 / 4)) ** 0.5
    assert over_folds(scoring(*a), scoring(*b)) == pytest.approx(2 * stats.t.sf(corrected, 4))


def test_equal_models_do_not_differ():
    assert over_folds(scoring(90, 80), scoring(90, 80)) == 1


def test_steady_seeds_do_not_make_one_lucky_answer_a_finding():
    a, b = marks([HIT] * 41 + [MISS] * 9), marks([HIT] * 40 + [MISS] * 10)
    assert over_seeds([a] * 3, [b] * 3) > 0.25
    assert over_seeds([a] * 3, [marks([HIT] * 20 + [MISS] * 30)] * 3) < 0.001


def test_equally_good_models_are_seldom_called_different_on_a_fixed_test_set():
    chance = np.random.default_rng(0)

    def model():
        habits = chance.random(60)
        seeds = habits + chance.normal(0, 0.1, (3, 60)) + chance.normal(0, 0.03, (3, 1))
        return [marks([HIT if luck < 0.75 else MISS for luck in seed]) for seed in seeds]

    assert np.mean([over_seeds(model(), model()) < 0.05 for _ in range(300)]) < 0.07


def test_holm_scales_by_rank_and_keeps_the_order():
    assert holm({"a": 0.04, "b": 0.01, "c": 0.03}) == pytest.approx(
        {"b": 0.03, "c": 0.06, "a": 0.06}
    )
