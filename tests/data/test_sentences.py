import textwrap
import time
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultlens.data.sentences import split_sentences

REPORT = [
    "Pump No. 1 tripped.",
    "It is reportable under 10 CFR 50.73(a)(2)(iv).",
    '"At 3 a.m. the crew at H. B. Robinson found approx. 2.5 gallons of oil below Train A.',
    'Why did the seal fail while the unit was in Mode 3?"',
    "The U.S. Nuclear Regulatory Commission was told that Unit 2 stays in Mode 3.",
    "Repairs go on.",
]


def sentences(text):
    return [" ".join(text[start:end].split()) for start, end in split_sentences(text)]


def test_abbreviations_citations_and_quotations_do_not_mislead():
    assert sentences(" ".join(REPORT)) == REPORT


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("case", [str, str.upper])
def test_hard_wrapping_changes_nothing(case, newline):
    expected = [case(sentence) for sentence in REPORT if "a.m." not in sentence]
    for width in range(30, 120):
        assert sentences(newline.join(textwrap.wrap(" ".join(expected), width))) == expected


def test_headings_and_list_items_stand_alone():
    lines = [
        "REACTOR TRIP",
        "The reactor tripped on low flow after the feed pump lost its supply of oil.",
        "Corrective actions:",
        "1. Replace the seal",
        "2. Revise the procedure",
        "• train the crew",
    ]
    assert sentences("\n".join(lines)) == lines


def test_chinese_sentences_end_at_their_own_marks():
    expected = ["主泵在3.5秒后跳闸。", "原因是什么？", "他说：“轴承过热。”", "已更换"]
    assert sentences("".join(expected)) == expected


@pytest.mark.parametrize("text", ["", " \n\t"])
def test_blank_text_has_no_sentences(text):
    assert split_sentences(text) == []


@settings(derandomize=True, database=None, max_examples=300)
@given(st.text('aA1 .?"()-:\n\r\f\x1c\x85。泵\u200b\u3000', max_size=40))
def test_sentences_are_trimmed_in_order_and_lose_nothing(text):
    spans = split_sentences(text)
    pieces = [text[start:end] for start, end in spans]
    assert all(piece and piece == piece.strip() for piece in pieces)
    assert all(one[1] <= other[0] for one, other in pairwise(spans))
    assert "".join("".join(pieces).split()) == "".join(text.split())


@pytest.mark.parametrize(
    "unit", [".", " ", "a. ", "No. 1", '."', "A\n", "a", "(", "1.", '. "', "。"]
)
def test_repetitive_text_takes_no_longer_than_its_length_warrants(unit):
    started = time.process_time()
    split_sentences("a" + unit * 30_000 + "a")
    assert time.process_time() - started < 2
