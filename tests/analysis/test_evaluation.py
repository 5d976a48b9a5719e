from types import SimpleNamespace

import pytest

from faultlens.analysis.evaluation import assess
from faultlens.core.document import Document, Span
from faultlens.data.splits import group_key
from faultlens.inference.model import Model

SEAL, LEAKED = Span(4, 8, "Component"), Span(9, 15, "Failure")
RECORDS = [
    Document("1", "The seal leaked.", "a", entities=(SEAL, LEAKED)),
    Document("2", "The pump seized.", "b", entities=(SEAL,)),
    Document("3", "The fire spread.", "c", entities=(Span(4, 8, "Event"),)),
]


def assessed(records, seen=()):
    """By a model that calls the second word of every sentence a component."""
    card = SimpleNamespace(
        task="ner",
        language="en",
        review=None,
        labels=("Cause", "Component", "Failure"),
        data=SimpleNamespace(notice=None),
    )
    predictor = SimpleNamespace(predict=lambda sentences: [[SEAL] for _ in sentences])
    return assess(Model("ner:1", card, predictor), records, set(map(group_key, seen)), 10)


def test_entities_are_scored_overall_by_type_and_by_kind_of_error():
    found = assessed(RECORDS)
    assert (found.precision, found.recall, found.support) == pytest.approx((2 / 3, 1 / 2, 4))
    assert found.accuracy == pytest.approx(1 / 3)
    by_type = {label: scores.f1 for label, scores in found.types.items()}
    assert by_type == {"Component": 0.8, "Event": 0, "Failure": 0}
    assert found.errors == {"wrong_type": 1, "wrong_edges": 0, "spurious": 0, "missed": 1}


def test_reports_that_were_trained_on_are_counted_and_scored_without():
    found = assessed(RECORDS, seen=RECORDS[::2])
    assert (found.trained_on, found.unseen.f1) == (2, 1.0)
    assert found.warnings[0].startswith("2 of 3 records are from reports that the model was")


def test_types_that_only_one_side_has_are_named():
    *_, new, absent = assessed(RECORDS).warnings
    assert new.startswith("The model lacks") and new.endswith("Event.")
    assert absent.startswith("The data lacks") and absent.endswith("Cause.")


def test_another_language_is_named():
    found = assessed([Document("1", "昨天一号主泵轴承过热。", entities=(SEAL,))])
    assert "The data's language is zh, and the model's is en." in found.warnings
