import time

import pytest

import faultlens
from faultlens.analysis.causes.records import cause_records
from faultlens.core.results import Sentence


def records(text):
    return cause_records(Sentence(start=0, end=len(text), text=text))


def found(text):
    return [(r.status, r.cause and r.cause.text, r.effect and r.effect.text) for r in records(text)]


@pytest.mark.parametrize(
    ("text", "cause", "effect"),
    [
        ("Corrosion led to a leak.", "Corrosion", "a leak"),
        ("The leak was due to corrosion.", "corrosion", "The leak"),
        ("THE LEAK WAS PROBABLY CAUSED\n  BY RUST.", "RUST", "THE LEAK"),
        ("On May 3, 2020, due to ice, the fan stalled.", "ice", "the fan stalled"),
        ("At 0910 EDT, the fan did not start because of ice.", "ice", "the fan did not start"),
        ("The belt broke, which stopped nothing but caused noise.", None, "noise"),
        ("The belt broke, resulting in a trip, and staff left.", "The belt broke", "a trip"),
        ("The root cause of the fire was determined to be a loose lug.", "a loose lug", "the fire"),
        ("The cause of the fire was due to arcing.", "arcing", "the fire"),
        ("A worn gear was the cause of the noise.", "A worn gear", "the noise"),
        ("Staff found that wear caused the leak.", "wear", "the leak"),
        ("It failed due to heat, dust, and age.", "heat, dust, and age", "It failed"),
        ("There was no flow due to a blocked filter.", "a blocked filter", "There was no flow"),
        ("轴承磨损导致主泵跳闸。", "轴承磨损", "主泵跳闸"),
        ("由于密封老化，造成阀门泄漏。", "密封老化", "阀门泄漏"),
        ("主泵跳闸是由轴承过热引起的。", "轴承过热", "主泵跳闸"),
        ("造成停机的原因是电缆短路。", "电缆短路", "停机"),
        ("故障现象：风机异响故障原因：叶轮松动解决措施：紧固", "叶轮松动", "风机异响"),
    ],
)
def test_cause_and_effect_are_told_apart_in_either_order(text, cause, effect):
    assert found(text) == [("stated", cause, effect)]


@pytest.mark.parametrize(
    "text",
    [
        "The trip was not caused by the storm.",
        "The storm did not result in a trip.",
        "There were no injuries as a result of the fire.",
        "跳闸不是由于雷击造成的。",
        "泄漏未造成停机。",
    ],
)
def test_a_denied_link_is_negated(text):
    assert [record.status for record in records(text)] == ["negated"]


@pytest.mark.parametrize(
    ("text", "effect"),
    [
        ("The cause is unknown.", None),
        ("The cause of the trip has not yet been determined.", "the trip"),
        ("Staff are investigating the cause of the trip.", "the trip"),
        ("The fan stopped due to an unknown cause.", "The fan stopped"),
        ("跳闸原因不明。", "跳闸"),
    ],
)
def test_an_unknown_cause_is_left_empty(text, effect):
    assert found(text) == [("unknown", None, effect)]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Cause of Event",
        "The cause was corrected.",
        "It has run since the outage.",
        "The test results in the log were good.",
        "应查明故障原因后再送电。",
        "系统是由三台泵组成的。",
    ],
)
def test_a_cue_that_names_no_cause_gives_no_record(text):
    assert found(text) == []


def test_a_chain_gives_a_record_for_each_link():
    assert found("Due to frost, a pipe burst, causing a flood.") == [
        ("stated", "frost", "a pipe burst"),
        ("stated", "a pipe burst", "a flood"),
    ]


def test_what_could_happen_is_hypothetical():
    texts = ("A fire could cause a trip.", "A fire caused a trip.", "积尘会导致短路。")
    assert [records(text)[0].hypothetical for text in texts] == [True, False, True]


def test_records_have_offsets_into_the_report_and_hold_their_entities():
    faultlens.train("keywords"), faultlens.train("glossary")
    text = "All was calm. 𠮷 The pump tripped  due\r\nto a worn bearing."
    [record] = faultlens.load()(text).sentences[1].causes
    assert all(text[p.start : p.end] == p.text for p in (record.cue, record.cause, record.effect))
    inside = [[entity.text for entity in part.entities] for part in (record.cause, record.effect)]
    assert inside == [["bearing"], ["pump"]]


@pytest.mark.parametrize("piece", ["was not ", " ", "a, (", "wear caused ", "x", "可能是", "因"])
def test_a_very_long_sentence_takes_no_time(piece):
    began = time.process_time()
    filler = piece * (10_000 // len(piece))
    records(f"{filler} due to {filler}导致{filler}")
    assert time.process_time() - began < 3
