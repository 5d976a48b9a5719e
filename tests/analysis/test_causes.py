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
        "There were no faulty parts that contributed to the trip.",
        "跳闸不是雷击引起的。",
        "The storm didn't cause the trip.",
        "The storm cannot cause a trip.",
        "The storm wasn't the cause of the trip.",
        "The cause of the trip wasn’t the storm.",
        "The storm was ruled out as the cause of the trip.",
        "The pipe burst without causing a flood.",
        "No test caused the leak.",
        "None of the leaks were attributed to wear.",
        "No limits were exceeded as a result of the surge.",
        "Staff don't believe that the leak was due to wear.",
        "There is no evidence that the leak was caused by wear.",
        "The leak is unlikely to be due to wear.",
        "The storm caused no trips.",
        "跳闸并非雷击所致。",
        "雷击没有导致跳闸。",
    ],
)
def test_a_denied_link_is_negated(text):
    assert [record.status for record in records(text)] == ["negated"]


@pytest.mark.parametrize(
    ("text", "cause", "effect"),
    [
        ("The leak wasn't caused by the test.", "the test", "The leak"),
        ("No leak was caused by the test.", "the test", "No leak"),
        ("The test was not the cause of the leak.", "The test", "the leak"),
        ("跳闸不是由于雷击。", "雷击", "跳闸"),
        ("跳闸并非由于雷击。", "雷击", "跳闸"),
        ("跳闸并非因为雷击引起的。", "雷击", "跳闸"),
    ],
)
def test_a_denied_link_keeps_its_parts(text, cause, effect):
    assert found(text) == [("negated", cause, effect)]


@pytest.mark.parametrize(
    ("text", "effect"),
    [
        ("The cause is unknown.", None),
        ("The cause of the trip has not yet been determined.", "the trip"),
        ("Staff are investigating the cause of the trip.", "the trip"),
        ("The fan stopped due to an unknown cause.", "The fan stopped"),
        ("Staff plan to find the cause of the trip, mend the fan, and restart.", "the trip"),
        ("跳闸原因不明。", "跳闸"),
        ("故障原因并未被找到。", None),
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
        "Preliminary results from the lab were good.",
        "The cause will be further evaluated in May.",
        "Due to the ice the fan was stopped.",
        "检查是否由于滤网堵塞引起。",
        "加装护罩，避免雨水造成短路。",
        "此事应引起注意。",
        "因为没有图纸，所以先问厂家。",
        "排查原因是一项细致的工作。",
        "故障原因可能如下：",
        "Report any event where a single cause or condition caused a trip.",
        "This is reportable as a time when power was lost due to ice.",
        "引起跳闸的是哪一路还不清楚。",
        "故障原因该泵为离心式，叶轮旋转，液体被甩出，入口缺液时再吸入。",
    ],
)
def test_a_cue_that_names_no_cause_gives_no_record(text):
    assert found(text) == []


PLACED = {
    "who says so": ("Early signs are that a fuse blew, causing a trip.", "a fuse blew", "a trip"),
    "who was told": (
        "Staff were notified by the county office that ice caused an outage.",
        "ice",
        "an outage",
    ),
    "found, with no that": ("Tests showed the leak was due to rust.", "rust", "the leak"),
    "the setting": (
        "Plant load being low, the fan tripped on overload due to ice.",
        "ice",
        "the fan tripped on overload",
    ),
    "a time zone": (
        "At 0400 Pacific Standard Time (PST) ice caused a trip.",
        "ice",
        "a trip",
    ),
    "a title": ("Trip due to a wet relay The unit is stable.", "a wet relay", "Trip"),
    "the cue in the subject": ("The risk due to ice is small.", "ice", "The risk"),
    "an aside": (
        "Ice caused B-4, the supply breaker, to open.",
        "Ice",
        "B-4, the supply breaker, to open",
    ),
    "a date after the cause": (
        "Due to ice, on May 3, 2020, the fan stalled.",
        "ice",
        "the fan stalled",
    ),
    "a list first": ("Due to heat, dust, and age, it failed.", "heat, dust, and age", "it failed"),
    "a finding after the cause": (
        "Due to ice, it was determined that the fan was unusable.",
        "ice",
        "the fan was unusable",
    ),
    "a modal in a named cause": (
        "The cause was a label that could be misread.",
        "a label that could be misread",
        None,
    ),
    "a missing supply": ("The fault resulted in no power.", "The fault", "no power"),
    "not only": ("Ice not only caused a trip.", "Ice", "a trip"),
    "a number, not a denial": ("No. 2 fan caused a trip.", "No. 2 fan", "a trip"),
    "a new clause after and": (
        "The fan stalled and due to heat, the relay opened.",
        "heat",
        "the relay opened",
    ),
    "a remark in brackets": (
        "It failed due to ice (the depth is not known).",
        "ice",
        "It failed",
    ),
    "a finding after the subject": (
        "A review due to ice found that all was well.",
        "ice",
        "A review",
    ),
    "long items in a list": (
        "Ice caused a trip, the loss of both of the fans in the east pump house, and an alarm.",
        "Ice",
        "a trip, the loss of both of the fans in the east pump house, and an alarm",
    ),
    "a finding in an account": (
        "停机后拆检，随即发现滤网堵塞，导致流量下降。",
        "滤网堵塞",
        "流量下降",
    ),
    "a setting first": ("夏季运行时，滤网堵塞，导致流量下降。", "滤网堵塞", "流量下降"),
    "two faults": ("螺栓松动，垫片老化，导致法兰漏水。", "螺栓松动，垫片老化", "法兰漏水"),
    "either of two": ("风量偏小，或水温偏高引起停机。", "风量偏小，或水温偏高", "停机"),
    "a time in the effect": ("叶轮结垢造成启动时，电流偏大。", "叶轮结垢", "启动时，电流偏大"),
    "a numbered step": ("滤网堵塞导致停泵2、随后清洗滤网。", "滤网堵塞", "停泵"),
    "a heading after the cue": ("停泵是滤网堵塞造成诊断排除清洗", "滤网堵塞", "停泵"),
    "a fault that ends like a manner": ("线路接地导致跳闸。", "线路接地", "跳闸"),
    "a fault that starts like advice": ("应力集中造成开裂。", "应力集中", "开裂"),
    "由 alone": ("振动由叶轮结垢引起。", "叶轮结垢", "振动"),
    "以致": ("油封老化，以致轴承缺油。", "油封老化", "轴承缺油"),
    "a described symptom": ("故障描述水泵异响故障原因轴承磨损", "轴承磨损", "水泵异响"),
}


@pytest.mark.parametrize("kind", PLACED)
def test_a_part_holds_all_that_belongs_to_it_and_no_more(kind):
    text, cause, effect = PLACED[kind]
    assert found(text) == [("stated", cause, effect)]
    assert not records(text)[0].hypothetical


@pytest.mark.parametrize(
    ("text", "cause", "effect"),
    [
        ("The crew discovered a gap that could cause a leak.", None, "a leak"),
        ("During the night shift a fan stalled, causing a trip.", None, "a trip"),
        (
            "Staff reported a gap in the seal, which caused a trip.",
            None,
            "a trip",
        ),
        ("The fan was stopped when staff saw smoke due to oil.", "oil", None),
        (
            "The crew reset the breaker on the east board to clear an alarm caused by ice.",
            "ice",
            None,
        ),
        ("风机运行多年，转速偏低，风量下降，导致绕组过热。", None, "绕组过热"),
        ("故障现象风机异响，转速波动，电流偏大，随后停机故障原因叶轮松动", "叶轮松动", None),
        ("The guide omits the step and could lead to a trip.", None, "a trip"),
        ("应定期加油，否则会造成轴承磨损。", None, "轴承磨损"),
        ("久而久之会造成轴承磨损。", None, "轴承磨损"),
        ("在启动时引起跳闸。", None, "跳闸"),
        ("大部分是由于滤网堵塞引起的。", "滤网堵塞", None),
    ],
)
def test_a_part_is_left_empty_sooner_than_guessed(text, cause, effect):
    assert found(text) == [("stated", cause, effect)]


def test_a_second_effect_keeps_the_first_cause():
    assert found("积灰会造成发热，也会引起短路。") == [
        ("stated", "积灰", "发热"),
        ("stated", "积灰", "短路"),
    ]


def test_a_reason_does_not_swallow_the_chain_that_follows_it():
    assert found("由于滤网堵塞，使流量下降，导致停泵。")[0] == ("stated", "滤网堵塞", "流量下降")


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
