import random
from itertools import pairwise

import pytest
from seqeval.metrics import f1_score, precision_score, recall_score
from seqeval.scheme import IOB2

from faultlens.analysis.scoring import answer, count, score
from faultlens.core.document import CAUSAL, NOT_CAUSAL, Document, Span
from faultlens.core.scores import Counts
from faultlens.models.keywords import Keywords


class FirstWords:
    def predict(self, sentences):
        return [[Span(0, sentence.index(" "), "X", 0.9)] for sentence in sentences]


def random_spans(chance: random.Random, length: int) -> list[Span]:
    edges = sorted(chance.sample(range(length + 1), 4))
    return [Span(a, b, chance.choice("XY")) for a, b in pairwise(edges) if chance.random() < 0.7]


def as_tags(spans: list[Span], length: int) -> list[str]:
    tags = ["O"] * length
    for span in spans:
        tags[span.start : span.end] = [f"I-{span.label}"] * (span.end - span.start)
        tags[span.start] = f"B-{span.label}"
    return tags


def test_strict_scores_agree_with_seqeval():
    chance = random.Random(0)
    gold, found = ([random_spans(chance, 5) for _ in range(200)] for _ in range(2))
    total = Counts()
    for truth, given in zip(gold, found, strict=True):
        document = Document("1", "泵" * 5, entities=tuple(truth))
        total = sum(count("ner", document, given).values(), total)

    tags = [[as_tags(spans, 5) for spans in side] for side in (gold, found)]
    expected = [
        f(*tags, mode="strict", scheme=IOB2) for f in (precision_score, recall_score, f1_score)
    ]
    assert 0 < total.f1 < 1
    assert [total.precision, total.recall, total.f1] == pytest.approx(expected)


def test_an_entity_found_in_parts_earns_nothing():
    document = Document("1", "主泵站", entities=(Span(0, 3, "X"),))
    parts = [Span(0, 1, "X"), Span(1, 2, "Y"), Span(2, 3, "X")]
    assert count("ner", document, parts) == {"X": Counts(0, 2, 1), "Y": Counts(0, 1, 0)}


def test_a_nested_entity_counts_as_missed():
    document = Document("1", "主泵轴承过热", entities=(Span(0, 4, "X"), Span(2, 4, "X")))
    assert count("ner", document, [Span(0, 4, "X", 0.9)]) == {"X": Counts(correct=1, missed=1)}


def test_offsets_are_into_the_record_and_not_the_sentence():
    documents = [Document("1", "Pumps failed. Valves held."), Document("2", " ")]
    found = [[Span(0, 5, "X", 0.9), Span(14, 20, "X", 0.9)], []]
    assert answer(FirstWords(), "ner", documents) == found


def test_a_record_is_causal_if_any_of_its_sentences_is():
    documents = [
        Document("correct", "It stopped. This was due to rust.", label=CAUSAL),
        Document("spurious", "Nothing was due to happen.", label=NOT_CAUSAL),
        Document("missed", "Rust stopped it.", label=CAUSAL),
        Document("uncounted", "", label=NOT_CAUSAL),
    ]
    assert score(Keywords(), "causal", documents) == Counts(1, 1, 1)


def test_answers_keep_their_order_in_a_large_set():
    documents = [Document("1", "due to rust" if n % 3 else "fine") for n in range(5000)]
    assert answer(Keywords(), "causal", documents) == [float(n % 3 > 0) for n in range(5000)]
