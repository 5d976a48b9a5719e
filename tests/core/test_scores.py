import pytest

from faultlens.core.scores import Counts


def test_counts_add_before_any_ratio_is_taken():
    total = Counts(correct=1, spurious=1) + Counts(correct=2, missed=3)
    assert (total.precision, total.recall, total.support) == (0.75, 0.5, 6)
    assert total.f1 == pytest.approx(0.6)


def test_nothing_found_and_nothing_to_find_scores_zero():
    assert (Counts().precision, Counts().recall, Counts().f1) == (0, 0, 0)
