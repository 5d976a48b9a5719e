"""Causes in Chinese: `A导致B`, `由于A，B`, `B是由A引起的` and `故障原因：A`."""

import re
from collections.abc import Iterator

from faultlens.analysis.causes.links import NOTHING, Link, Site, Stretch, sites

_CUES = re.compile(
    r"(?P<noun>(?<!其[他它])(?:故障|事故|主要|直接|根本)?原因(?:简要)?(?:分析)?)"
    r"|(?P<because>由于|因为|是由(?!于)|(?<![原起诱主成病])因(?![此而素]))"
    r"|(?P<leads>导致|造成|引起|引发|致使|所致|使得|从而使)"
)
_HEADING = (
    "故障现象|解决(?:措施|方案|方法|办法)|处理(?:措施|方法|原则|办法)|"
    "(?:修复|排除|维修)(?:方法|方案)|诊断排除|故障(?:排除|分析|诊断|处理)"
)
_STOP = rf"[。；;！？：]|:(?!\d)|{_HEADING}"
_CLAUSE_EDGE = re.compile(rf"[，,]|{_STOP}")
_SECTION_END = re.compile(rf"。|[，,]更换|{_HEADING}")
_SYMPTOM = re.compile(r"故障现象[:：]?(?P<symptom>.+)")
_HEDGE = "可能|应该|主要|一般|通常|往往|大多|多数|都|就|也|均|则|初步|基本"
_HEAD = re.compile(
    r"^(?:[\s:：，,、.①-⑳]|[(（]?[\da-z]{1,2}[)）、.](?!\d)|"
    r"[^，,]{0,20}?(?:发现|怀疑|判[断定]|[确断]定|认为|[说证表]明|分析|得知|估计|想到|[户员]反映)[为是]?|"
    r"可能是?|应该是|这是|就是|是|而且|而|但是?|如果|原来|或者?|加之|同时|以及|若|如|使(?!用)|会|的|明了|了)++"
)
_MARKS = r"[\s，,、。.；;：:]"
_TAIL = re.compile(rf"{_MARKS}{{1,12}}+$")
_HELPERS = re.compile(
    rf"(?:{_MARKS}|从而|进而|而|有可能|{_HEDGE}|容易|极易|易|将|会|可以?|(?<![功性])能|还|并且?|甚至|"
    r"同样|不仅|由此|因此|否则|显然|大都|不一定|便|会不会|"
    r"最终|直接|进一步|仍然|严重时|所|是|这样?|不会|并?未|没有|不(?=是)|并非|的){1,12}+$"
)
_CLOSES = re.compile(r"^(?:的|所[至致])?(?:[，,。；;]|$)")
_MODIFIES = re.compile(r"^的")
_IS = re.compile(rf"^(?:{_HEDGE})*+(?:是|为|在于)")
_ENDS_IN_IS = re.compile(rf"是(?:{_HEDGE})*$")
_UNKNOWN = re.compile(
    r"^(?:目前|暂时?|仍然?|尚|还)*+(?:不明|不详|未知|待查|不清|未[查明确找]|正?在调查)"
)
_DENIED = re.compile(r"(?:不会|未|没有|不是|并非)$")
_MODAL = re.compile(r"(?:会|可能?|可以|易|将)$")
_THEREFORE = re.compile(r"[，,]?(?:所以|因此|故(?!障)|从而|而(?!且)|使(?!用))|[，,]")
_DIGRESSION = re.compile(rf"{_SECTION_END.pattern}|说明|所以|[，,]而.{{4}}")
_NO_SUBJECT = re.compile(r"^对|是否")
_OF = re.compile(r"的$")
_FAULT = re.compile(
    "故障|损|坏|漏|堵|松|断|短路|虚接|卡|脏|失|不良|不足|不当|不[正严准够畅到工]|过[高低大小紧热多少长]|"
    "老化|变形|裂|烧|蚀|脱|异常|错|缺|未|没|太|进水|受潮|干涉"
)
# Under `故障原因` many reports tell the story of the repair, and name no cause.
_STORY = re.compile(
    "检[查测]|发现|首先|试车|路试|该车|此车|[客用]户|怀疑|分析|根据|诊断|测量|拆|更换|正常[，,]|我们|"
    "现象[为是]|排除|说明|^[后时]"
)


def links(sentence: Stretch) -> Iterator[Link]:
    pending = list(sites(sentence, _CUES))[::-1]
    while pending:
        site = pending.pop()
        following = pending[-1] if pending else None
        if site.kind == "noun":
            link = _named(site, following)
        elif site.kind == "leads" and following and following.kind == "noun" and _runs_on(site):
            continue  # `造成B的原因是A` is the noun's link.
        elif site.kind == "leads":
            link = _led_to(site)
        elif following and following.kind == "leads" and not site.right.has(_DIGRESSION):
            link = _paired(site, pending.pop())
        else:
            link = _explained(site)
        if link and link.status == "stated" and site.left.has(_DENIED):
            yield link._replace(status="negated")
        elif link:
            yield link


def _runs_on(site: Site) -> bool:
    return not site.right.has(_CLAUSE_EDGE)


def _closes(site: Site) -> bool:
    """Whether the cue comes after both its parts."""
    return site.cue.text == "所致" or site.right.has(_CLOSES)


def _led_to(site: Site) -> Link | None:
    """`A导致B`, or with the cue last, `B是A造成的`."""
    cause = _before(site.left)
    if _closes(site):
        effect, copula, _ = cause.text.partition("是")
        named = _trimmed(cause[len(effect) + 1 :]) if copula else cause
        return Link(site.cue, named, _trimmed(cause[: len(effect)]) if copula else NOTHING)
    if site.right.has(_MODIFIES) or not cause or cause.has(_NO_SUBJECT):
        return None
    return Link(site.cue, cause, _after(site.right), hypothetical=site.left.has(_MODAL))


def _paired(first: Site, second: Site) -> Link:
    """`由于A导致B`, or `B是由于A造成的`."""
    effect = _before(first.left) if _closes(second) else _after(second.right.after(_MODIFIES))
    cause = _trimmed(first.right.until(_HELPERS))
    return Link(first.cue, cause, effect, hypothetical=first.right.has(_MODAL))


def _explained(site: Site) -> Link | None:
    """`B是因为A`, or `由于A，B`. The second as often gives a repairer's reasoning as a cause."""
    if site.cue.text == "是由":  # Alone, it says what a thing is made of.
        return None
    if site.left.has(_ENDS_IN_IS):
        return Link(site.cue, _after(site.right), _before(site.left))
    cause = site.right.until(_THEREFORE).until(_CLAUSE_EDGE)
    joint = _THEREFORE.match(site.right.text, len(cause.text))
    if not cause.has(_FAULT) or (site.cue.text == "因" and not (joint and "而" in joint[0])):
        return None
    effect = _after(site.right[joint.end() :]) if joint else NOTHING
    return Link(site.cue, _trimmed(cause), effect) if effect and not effect.has(_STORY) else None


def _named(site: Site, following: Site | None) -> Link | None:
    """`B的原因是A`, `原因不明`, or the heading `故障原因：A`."""
    effect = _before(site.left) if site.left.has(_OF) else NOTHING
    if site.right.has(_UNKNOWN):
        return Link(site.cue, NOTHING, _before(site.left), "unknown")
    content = site.right.until(_SECTION_END)
    if following and following.kind != "noun" and content == site.right:
        return None  # The cue that follows says it more exactly.
    if content.has(_IS):
        cause = _trimmed(content.after(_IS))
        return Link(site.cue, cause, effect) if cause else None
    headed = site.cue.text != "原因" or content.text.startswith((":", "："))
    if not headed or not content.has(_FAULT) or content.has(_STORY):
        return None
    if symptom := _SYMPTOM.search(site.left.text):
        effect = _trimmed(site.left.group(symptom, "symptom"))
    return Link(site.cue, _trimmed(content), effect)


def _before(left: Stretch) -> Stretch:
    return _trimmed(left.until(_HELPERS).after(_CLAUSE_EDGE))


def _after(right: Stretch) -> Stretch:
    return _trimmed(right.after(_HEAD).until(_CLAUSE_EDGE))


def _trimmed(stretch: Stretch) -> Stretch:
    stretch = stretch.after(_HEAD).until(_TAIL)
    return stretch if len(stretch.text) > 1 else NOTHING
