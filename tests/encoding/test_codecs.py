from dataclasses import replace
from itertools import accumulate

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultlens.core.document import CAUSAL, Document, Span
from faultlens.encoding.codecs import SentenceCodec, TagCodec
from faultlens.encoding.codecs.causal import CERTAIN
from faultlens.encoding.viterbi import Transitions
from faultlens.models.presets import draft

WORDS = ["pump", "RC-07B", "𠮷田", "泵", "\ue000", "e\u0301", "x" * 30, "12", "(a)", "😀"]


def tagger(vocabulary, **choices) -> TagCodec:
    return TagCodec(vocabulary, draft({"preset": "bert-crf", **choices}), ["X", "Y"])


def round_trip(codec: TagCodec, text: str, spans: list[Span]) -> list[Span]:
    """The answer of a model that gives back exactly the targets that it was taught."""
    examples = codec.examples(Document("1", text, entities=tuple(spans)))
    scores = [20 * np.eye(len(codec.tags), dtype=np.float32)[e.targets] for e in examples]
    (found,) = codec.decode([codec.encode(text)], [scores])
    return [replace(span, score=None) for span in found]


def favouring(codec: TagCodec, *wanted: str) -> np.ndarray:
    names = [f"{role}-{label}".rstrip("-") for role, label in codec.tags.tags]
    return 5 * np.eye(len(names), dtype=np.float32)[[names.index(name) for name in wanted]]


@st.composite
def labelled_texts(draw) -> tuple[str, list[Span]]:
    phrase = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)
    gap = st.sampled_from([" ", "  ", "\u200b ", "\u3000"])
    parts = draw(st.lists(st.tuples(phrase, gap, st.sampled_from(["X", "Y", None])), max_size=20))
    starts = accumulate((len(words + gap) for words, gap, _ in parts), initial=0)
    spans = [
        Span(start, start + len(words), label)
        for start, (words, _, label) in zip(starts, parts, strict=False)
        if label
    ]
    return "".join(words + gap for words, gap, _ in parts), spans


@pytest.mark.parametrize("scheme", ["BIO", "BMES"])
@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(labelled_texts(), st.integers(16, 80))
def test_spans_survive_any_scheme_window_and_tokenizer(vocabulary, scheme, labelled, max_tokens):
    text, spans = labelled
    codec = tagger(vocabulary, scheme=scheme, max_tokens=max_tokens)
    assert round_trip(codec, text, spans) == spans


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("Valve RC-07B stuck.", [Span(6, 12, "X")]),
        ("𠮷田泵站停电", [Span(0, 4, "X")]),
        ("主泵B12时跳闸", [Span(0, 3, "X"), Span(3, 6, "Y")]),
        ("\u200b\ue000 Pump\u200b, 泵", [Span(3, 7, "X"), Span(10, 11, "Y")]),
        ("the " * 600 + "feed pump", [Span(2400, 2409, "X")]),
    ],
    ids=["hyphen", "astral", "edge in a piece", "invisible", "past 512 tokens"],
)
def test_awkward_spans_survive(vocabulary, text, spans):
    assert round_trip(tagger(vocabulary), text, spans) == spans


@pytest.mark.parametrize(
    ("marked", "found"), [((3, 14), "feed pump"), ((5, 11), "feed pump"), ((3, 4), None)]
)
def test_a_span_is_learnt_as_the_whole_words_that_it_touches(vocabulary, marked, found):
    text = "The feed pump tripped"
    spans = round_trip(tagger(vocabulary), text, [Span(*marked, "X")])
    assert [text[span.start : span.end] for span in spans] == ([found] if found else [])


def test_a_span_inside_another_stays_unlearnt_where_a_window_cuts_both(vocabulary):
    codec = tagger(vocabulary, max_tokens=16)
    for first in range(20):
        inner, outer = Span(first, first + 2, "Y"), Span(first, first + 6, "X")
        examples = codec.examples(Document("1", "泵" * 30, entities=(inner, outer)))
        assert {codec.tags.tags[tag][1] for e in examples for tag in e.targets} == {"", "X"}


def test_spans_follow_their_sentences(vocabulary):
    codec = tagger(vocabulary)
    document = Document("1", "It stopped. The pump leaked.", entities=(Span(16, 20, "X"),))
    taught = [codec.tags.decode(example.targets) for example in codec.examples(document)]
    assert taught == [[], [Span(1, 2, "X")]]


@pytest.mark.parametrize(
    ("scheme", "illegal", "legal"),
    [("BIO", ["O", "I-X"], ["B-X", "I-X"]), ("BMES", ["B-X", "M-Y"], ["B-X", "E-X"])],
)
def test_an_illegal_path_gives_way_to_the_nearest_legal_one(vocabulary, scheme, illegal, legal):
    codec = tagger(vocabulary, scheme=scheme)
    scores = favouring(codec, *illegal) + 0.5 * favouring(codec, *legal)
    (found,) = codec.decode([codec.encode("feed pump")], [[scores]])
    assert [(span.start, span.end, span.label) for span in found] == [(0, 9, "X")]


def test_learned_transitions_steer_the_path_but_cannot_make_it_illegal(vocabulary):
    codec = tagger(vocabulary)
    start = 100 * favouring(codec, "I-X")[0] + 2 * favouring(codec, "B-Y")[0]
    codec.prefer(Transitions(start, np.zeros((5, 5), np.float32), np.zeros(5, np.float32)))
    (found,) = codec.decode([codec.encode("pump")], [[favouring(codec, "O")]])
    assert [span.label for span in found] == ["Y"]


def test_an_entity_scores_the_mean_probability_of_its_label(vocabulary):
    codec = tagger(vocabulary)
    chances = np.array([[0.1, 0.6, 0.1, 0.1, 0.1], [0.025, 0.1, 0.8, 0.025, 0.05]], np.float32)
    [[span]] = codec.decode([codec.encode("feed pump")], [[np.log(chances)]])
    assert span.score == pytest.approx((0.7 + 0.9) / 2)


def test_a_long_sentence_is_as_causal_as_its_most_causal_window(vocabulary):
    codec = SentenceCodec(vocabulary, draft({"preset": "bert", "max_tokens": 16}))
    text = "pump " * 20
    (example,) = codec.examples(Document("1", text, label=CAUSAL))
    assert (len(example.windows), example.targets) == (2, [CERTAIN])
    logits = [np.full((1, 1), logit, np.float32) for logit in (-1000, np.log(3))]
    assert codec.decode([codec.encode(text)], [logits]) == pytest.approx([0.75])
