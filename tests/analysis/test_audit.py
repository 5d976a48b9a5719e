import pytest
from scipy.stats import binomtest, hypergeom

from faultlens.analysis.audit import ENOUGH, Tally, recall


def test_too_few_causes_give_no_figure_unless_every_sentence_was_read():
    assert recall(Tally(found=3, missed=1)).model_dump() == {
        "estimate": None,
        "interval": None,
        "needed": ENOUGH - 4,
    }
    assert recall(Tally(found=3, missed=1, complete=True)).interval == (0.75, 0.75)
    assert recall(Tally(found=0, missed=0, complete=True)).estimate is None


@pytest.mark.parametrize(("found", "missed"), [(20, 0), (0, 20), (45, 5)])
def test_the_interval_is_the_exact_binomial_one(found, missed):
    exact = binomtest(found, found + missed).proportion_ci()

    assert recall(Tally(found=found, missed=missed)).interval == pytest.approx(tuple(exact))


@pytest.mark.parametrize("drawn", [20, 50, 150])
def test_the_interval_holds_the_true_recall_at_least_95_times_in_100(drawn):
    intervals = [recall(Tally(found=n, missed=drawn - n)).interval for n in range(drawn + 1)]

    for flagged in range(200, 401, 4):
        covering = [n for n, (low, high) in enumerate(intervals) if low <= flagged / 400 <= high]
        assert hypergeom.pmf(covering, 400, flagged, drawn).sum() >= 0.95


def test_skipping_the_hard_sentences_cannot_narrow_the_interval():
    low, high = recall(Tally(found=30, missed=2, skipped_flagged=4, skipped_unflagged=3)).interval

    assert low == recall(Tally(found=30, missed=5)).interval[0]
    assert high == recall(Tally(found=34, missed=2)).interval[1]
