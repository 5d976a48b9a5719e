from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultlens.analysis.mistakes import mistakes, worst
from faultlens.analysis.scoring import count
from faultlens.core.document import Document, Span
from faultlens.core.scores import Counts

TEXT = "The unit was at power. The feed pump seal leaked."
PUMP = Span(27, 36, "Component")
SPANS = st.sets(
    st.builds(
        lambda start, length, label: Span(start, start + length, label),
        st.integers(0, 20),
        st.integers(1, 8),
        st.sampled_from("AB"),
    ),
    max_size=6,
)


def made(truth, found):
    return list(mistakes("ner", Document("1", TEXT, entities=tuple(truth)), found))


@pytest.mark.parametrize(
    ("found", "kinds"),
    [
        ([Span(27, 36, "Component", 0.9)], []),
        ([Span(27, 36, "Cause")], ["wrong_type"]),
        ([Span(32, 36, "Component")], ["wrong_edges"]),
        ([Span(32, 41, "Cause")], ["wrong_edges"]),
        ([Span(36, 41, "Component")], ["spurious", "missed"]),
        ([Span(27, 31, "Component"), Span(32, 36, "Component")], ["wrong_edges", "spurious"]),
        ([], ["missed"]),
    ],
)
def test_an_entity_mistake_has_one_kind(found, kinds):
    assert [mistake.kind for mistake in made([PUMP], found)] == kinds


def test_of_nested_entities_the_one_with_the_same_edges_is_paired():
    paired, missed = made([Span(27, 41, "Component"), PUMP], [Span(27, 36, "Cause")])
    assert (paired.kind, paired.expected.text) == ("wrong_type", "feed pump")
    assert missed.expected.text == "feed pump seal"


@given(SPANS, SPANS)
def test_the_kinds_account_for_every_error_in_the_scores(truth, found):
    kinds = Counter(mistake.kind for mistake in made(truth, found))
    total = sum(count("ner", Document("1", TEXT, entities=tuple(truth)), found).values(), Counts())
    paired = kinds["wrong_type"] + kinds["wrong_edges"]
    assert (paired + kinds["spurious"], paired + kinds["missed"]) == (total.spurious, total.missed)


def test_an_entity_mistake_shows_only_its_sentence():
    assert made([PUMP], [])[0].text == "The feed pump seal leaked."


def test_the_worst_are_the_most_confident_of_each_kind_in_turn():
    answers = [("0", 0.7), ("0", 0.99), ("0", 0.9), ("1", 0.4), ("1", 0.8)]
    wrong = [
        m for label, p in answers for m in mistakes("causal", Document("1", "", label=label), p)
    ]
    assert [(mistake.kind, mistake.confidence) for mistake in worst(wrong, 3)] == [
        ("spurious", 0.99),
        ("missed", 0.6),
        ("spurious", 0.9),
    ]
