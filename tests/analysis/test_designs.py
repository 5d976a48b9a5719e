import pytest

from faultlens import FaultlensError, ReadOptions
from faultlens.analysis.designs import cross_validation, fixed_test
from faultlens.core.document import Document
from faultlens.data.datasets import make_dataset
from faultlens.data.sources import with_dev

RECORDS = [
    Document(f"{report}-{line}", f"Line {line} of {report}.", f"report {report}", str(line % 2))
    for report in range(60)
    for line in range(4)
]
WHOLE = make_dataset("causal", RECORDS, RECORDS, "records")


def reports(documents):
    return {document.id.split("-")[0] for document in documents}


def test_each_record_is_scored_once_and_its_report_is_in_neither_train_nor_dev():
    rounds = cross_validation(WHOLE, 4, False, 0.2).rounds
    assert sorted(d.id for each in rounds for d in each.scored) == sorted(d.id for d in RECORDS)
    for each in rounds:
        sides = [reports(side) for side in (each.dataset.train, each.dataset.dev, each.scored)]
        assert sum(map(len, sides)) == len(set.union(*sides)) == 60


def test_folds_over_sentences_split_reports_and_say_so():
    design = cross_validation(WHOLE, 4, True, 0.2)
    assert reports(design.rounds[0].dataset.train) & reports(design.rounds[0].scored)
    assert "flatters" in design.warnings[0]


def test_fractions_are_nested_and_change_only_the_training_data():
    whole = cross_validation(WHOLE, 4, False, 0.2).rounds[0]
    small, half = whole.on(0.2), whole.on(0.5)
    assert set(small.dataset.train) < set(half.dataset.train) < set(whole.dataset.train)
    assert (small.dataset.dev, small.scored) == (whole.dataset.dev, whole.scored)


def test_a_fold_with_nothing_to_score_is_refused():
    with pytest.raises(FaultlensError, match=r"of 60: has no causal records.*fewer --folds"):
        cross_validation(WHOLE, 60, False, 0.2)


def test_test_reports_that_are_in_the_training_data_are_counted():
    assert "8 of 8 test records" in fixed_test(WHOLE, RECORDS[:8], 2).warnings[0]


def test_one_seed_cannot_measure_noise():
    assert fixed_test(WHOLE, RECORDS, 1).test is None


def test_a_train_split_still_gives_each_fold_dev_data():
    train = with_dev({"train": RECORDS}, ReadOptions(dev_share=0.2))["train"]
    design = cross_validation(make_dataset("causal", train, train, "records:train"), 2, False, 0.2)
    assert all(each.dataset.dev for each in design.rounds)
