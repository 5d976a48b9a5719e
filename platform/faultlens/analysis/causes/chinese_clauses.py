"""The Chinese clause on each side of a cue, found by punctuation and a few words."""

import re

from faultlens.analysis.causes.links import NOTHING, Link, Stretch

HEADING = (
    "(?<![种此该述的等])故障(?:现象|描述)|解决(?:措施|方案|方法|办法)|处理(?:措施|方法|原则|办法)|"
    "(?:修复|排除|维修)(?:方法|方案)|诊断(?:排除|过程)|故障(?:排除|分析|诊断|处理)"
)
STOP = (
    rf"[。；;！？：]|:(?!\d)|{HEADING}|故障原因|如图|[(（]注|[(（]\d\d?[)）]|"
    r"(?<![\dA-Za-z、.-])\d、(?=\D{4})|[①-⑳]"
)
_SENTENCE_EDGE = re.compile(STOP)
_OPENING = re.compile(r"^[\s:：，,了]+")
CLAUSE_EDGE = re.compile(rf"[，,]|{STOP}")
HEDGE = "可能|应该|一定|主要|一般|通常|往往|大多|多数|都|就|也|均|则|初步|基本"
_FOUND = re.compile(
    r"[^，,]{0,20}?(?:发现|怀疑|判[断定]|[确断]定|认为|[说证表]明|分析|得[知出]|"
    r"诊断(?=[出为])|确认|证实|肯定正?|说(?=是)|估计|想到|[户员]反映)[为是出]?"
)
_HEAD = re.compile(
    rf"^(?:[\s:：，,、.①-⑳]|[(（]?[\da-z]{{1,2}}[)）、.](?!\d)|{_FOUND.pattern}|"
    r"(?:毛病|问题)?可能是?|应该是|包括|有[:：]|这是|就是|是|而且|而|但是?|如果|原来|"
    r"或者?|加之|所以|因此|即使|尤其是|同时|以及|若|如|使(?!用)|会|的|明了|了)++"
)
_IF = re.compile(r"^(?:如果?|若|可能是?|就是)")
_PREAMBLE = re.compile(r"(?:另外|此外|其次|同时|比如|例如|[时后下]|(?:检[查测]|测量)[^，,]*)[，,]$")
_MARKS = r"[\s，,、。.；;：:]"
TAIL = re.compile(rf"(?:{_MARKS}|的|而|并){{1,12}}+$")
HELPERS = re.compile(
    rf"(?:{_MARKS}|从而|进而|而|有可能|(?<!不)(?:{HEDGE})|容易|极易|易于?|势必|必然|必将|"
    r"以至|才|又|将|会|可以?|(?<![功性])能|还|并[且非]?|甚至|"
    r"同样|不仅|由此|因此|否则|显然|大都|不一定|便|会不会|"
    r"最[终后]|直接|进一步|仍然|严重时|所|是|这样?|不会|并?未|没有|不(?=是)|的){1,12}+$"
)
IS_NOT = re.compile(r"(?:不是|并非)[^，,；;是]*$")
# Advice, a time or a manner stands before the cue, and the cause is somewhere else.
_NO_CAUSE = re.compile(
    r"^(?:应(?![力急变])|必须|需要?|要|只有|建议|请|也|还|不但|不仅|就|都|则|容易|除非)|否则|直到|以外$|或$|"
    r"^(?:久而久之|长此以往|时间一?[久长]了?|时间长后|"
    r".{1,3}(?<![接对])地|极有?|很|一旦|这就?|此|故|于是|另外|结果|最[后终]|常|经常|严重的?)$"
)
_SETTING = re.compile(r"^[^，,]*(?<![及正同暂延超])[时后下][，,]")
# A clause that only goes on from the one before it.
_GOES_ON = re.compile(r"^(?:或|加之|再?加上|以及|并且?|而且|且|使(?!用))")
_ENDS_AT = re.compile(r"(?<=[^，,])的(?:原因|可能性|故障现象)")
_ONLY_REASONING = re.compile(
    r"^(?:.?部分|很多|有时|可以|这种情况下|其次?|首先)$|原因$|为什么|正常$(?<!不正常)"
)
_ONLY_WHEN = re.compile(r"^(?:在.*|.{0,8})[时后下中]$(?<!超时|滞后|低下|对中|集中)")
FAULT = re.compile(
    "故障|损|坏|漏|堵|松|断|短路|虚接|卡|脏|失|不良|不足|不当|不[正严准够畅到工好]|"
    "过[高低大小紧热多少长弱]|老化|变形|弯曲|裂|烧|蚀|脱|异常|错|缺|未|没|太|进水|受潮|干涉"
)
# Under `故障原因` many reports tell the story of the repair, and name no cause.
STORY = re.compile(
    "检[查测]|发现|显示有|如下|首先|试车|路试|该车|此车|[客用]户|怀疑|分析|根据|诊断|"
    "测量|拆|更换|正常[，,]|我们|现象[为是]|[排消]除|说明|^[后时]"
)


def is_no_cause(clause: Stretch) -> bool:
    return clause.has(_NO_CAUSE) or (clause.has(_ONLY_WHEN) and not clause.has(FAULT))


def an_effect(clause: Stretch) -> Stretch:
    """What stands before `是`, unless it is only `大部分` or a step in the reasoning."""
    return NOTHING if clause.has(_ONLY_REASONING) else clause


def clause_before(left: Stretch) -> Stretch:
    return trimmed(left.until(HELPERS).after(CLAUSE_EDGE))


def cause_before(left: Stretch, previous: Link | None) -> Stretch:
    """`A，或B，导致` has one cause in two clauses, and so has `A松动，B磨损，导致`."""
    body = left.until(HELPERS)
    last = body.after(CLAUSE_EDGE)
    earlier = body[: max(last.start - body.start - 1, 0)].after(CLAUSE_EDGE)
    both = body[earlier.start - body.start :]
    fault = trimmed(earlier)
    taken = previous is not None and fault.start == previous.effect.start
    faulty = fault.has(FAULT) and not (fault.has(STORY) or last.has(_HEAD) or last.has(IS_NOT))
    comma = both.text.startswith(("，", ","), len(earlier.text))
    joined = earlier and comma and not taken and (faulty or last.has(_GOES_ON))
    return both if joined else last


def ends_an_account(cause: Stretch, left: Stretch) -> bool:
    """In `A，B，C，导致` there is no telling where the cause starts, unless a word marks it."""
    before, rest = left[: cause.start - left.start], left[cause.start - left.start :]
    marked = before.has(_PREAMBLE) or any(map(cause.has, (_FOUND, _IF)))
    return before.text.endswith(("，", ",")) and rest.has(CLAUSE_EDGE) and not marked


def clause_after(right: Stretch) -> Stretch:
    """`造成怠速时，…` has not come to its point at the comma."""
    right = right.after(_OPENING).until(_SENTENCE_EDGE)
    setting = match.end() if (match := _SETTING.match(right.text)) else 0
    return trimmed(right[: setting + len(right[setting:].until(CLAUSE_EDGE).text)].until(_ENDS_AT))


def trimmed(stretch: Stretch) -> Stretch:
    stretch = stretch.after(_HEAD).until(TAIL)
    return stretch if len(stretch.text) > 1 else NOTHING
