"""Causes in Chinese: `A导致B`, `由于A，B`, `B是由A引起的` and `故障原因：A`."""

import re
from collections.abc import Iterator

from faultlens.analysis.causes.chinese_clauses import (
    CLAUSE_EDGE,
    FAULT,
    HEADING,
    HEDGE,
    HELPERS,
    IS_NOT,
    STOP,
    STORY,
    TAIL,
    an_effect,
    cause_before,
    clause_after,
    clause_before,
    ends_an_account,
    is_no_cause,
    trimmed,
)
from faultlens.analysis.causes.links import NOTHING, Link, Site, Stretch, sites
from faultlens.core.results import Status

_CUES = re.compile(
    r"(?P<noun>(?<!其[他它]|排查|查找)(?:故障|事故|主要|直接|根本)?原因(?:简要)?(?:分析)?)"
    r"|(?P<because>由于|因为|是由(?!于)|(?<![原起诱主成病])因(?![此而素]))"
    r"|(?P<leads>导致|造成|引起|引发|致使|所致|使得|从而使|诱发|以致于?(?!使))"
)
_SECTION_END = re.compile(rf"。|[，,](?:更换|所以|因此|于是)|{HEADING}")
_SYMPTOM = re.compile(r"故障(?:现象|描述)[:：]?(?P<symptom>.+)")
# Four clauses on end are an account, in which the cause or the symptom is only a part.
_RAMBLES = re.compile(r"(?:[，,][^，,;；]+){3}")
_CLOSES = re.compile(rf"^(?:的|所[至致])?(?:[，,]|{STOP}|$)")
_MODIFIES = re.compile(r"^的")
_IS = re.compile(rf"^(?:{HEDGE})*+(?:是|为|在于)")
_ENDS_IN_IS = re.compile(rf"(?:是|并非)(?:{HEDGE})*$")
_UNKNOWN = re.compile(
    r"^(?:目前|暂时?|仍然?|尚|还)*+(?:不明|不详|未知|待查|不清|并?未被?[查明确找]|正?在调查)"
)
_DENIED = re.compile(r"(?:不会|不致|不可能|未曾?|没有?|不是|[并绝而]非)$")
_ASKED = re.compile(
    r"(?:是否|是不是|会不会|还是|不一定|不存在|(?<![断障])排除|没有?发现|禁止|以免|避免|"
    r"防止|以防|以减少)[^，,；;。]*$"
)
_MODAL = re.compile(r"(?:会|可能?|可以|易|将)$")
_THEREFORE = re.compile(r"[，,]?(?:所以|因此|故(?!障)|从而|而(?!且)|使(?!用))|[，,]")
_DIGRESSION = re.compile(rf"{_SECTION_END.pattern}|说明|所以|确定|判断|怀疑|会不会|[，,]而.{{4}}")
# Between `由于` and `导致` there is already a first effect, or a whole account.
_CHAIN = re.compile(r"(?<![迫促即])使(?!用)|[^，,从进因]而.{4}|[^于]是.{8}|[，,].+[，,].+[，,]")
_NO_SUBJECT = re.compile(r"^对")
# In `引起B的是A`, the cue is inside a subject.
_NO_EFFECT = re.compile(r"注意|重视|考虑|(?<![总老])是|的[应要需]")
_SAME_SUBJECT = re.compile(r"[也还并]|同时|甚至")
_BY = re.compile("是|系?(?<![自理])由|[多均即]为")
_OF = re.compile(r"(?<!可能)(?<!常见)的$")


def links(sentence: Stretch) -> Iterator[Link]:
    pending = list(sites(sentence, _CUES))[::-1]
    link = None
    while pending:
        site = pending.pop()
        following = pending[-1] if pending else None
        if site.kind != "noun" and site.left.has(_ASKED):
            if site.kind == "because" and following and _runs_on(site):
                pending.pop()
            link = None
        elif site.kind == "noun":
            link = _named(site, following)
        elif site.kind == "leads" and following and following.kind == "noun" and _runs_on(site):
            continue  # `造成B的原因是A` is the noun's link.
        elif site.kind == "leads":
            link = _led_to(site, link)
        elif following and following.kind == "leads" and _leads_to_next(site):
            link = _paired(site, pending.pop())
        else:
            link = _explained(site)
        if link and link.status == "stated" and site.left.has(_DENIED):
            yield link._replace(status="negated")
        elif link:
            yield link


def _runs_on(site: Site) -> bool:
    return not site.right.has(CLAUSE_EDGE)


def _leads_to_next(site: Site) -> bool:
    return not site.right.has(_DIGRESSION) and not site.right.has(_CHAIN)


def _runs_into(site: Site) -> bool:
    return not site.left.has(TAIL)


def _closes(site: Site) -> bool:
    """Whether the cue comes after both its parts."""
    return site.cue.text == "所致" or site.right.has(_CLOSES)


def _led_to(site: Site, previous: Link | None) -> Link | None:
    """`A导致B`."""
    clause, effect = cause_before(site.left, previous), clause_after(site.right)
    cause = trimmed(clause)
    chained = previous is not None and cause.start == previous.effect.start
    if _closes(site):
        return None if chained or site.right.text.startswith(("：", ":")) else _closed(site, cause)
    if site.right.has(_MODIFIES) or not cause or cause.has(_NO_SUBJECT) or effect.has(_NO_EFFECT):
        return None
    helpers = site.left[len(site.left.until(HELPERS).text) :]
    if previous and chained and helpers.has(_SAME_SUBJECT):
        cause = previous.cause  # `A会造成B，也会造成C`
    elif "否则" in helpers.text or is_no_cause(cause) or ends_an_account(clause, site.left):
        cause = NOTHING
    return Link(site.cue, cause, effect, hypothetical=site.left.has(_MODAL))


def _closed(site: Site, clause: Stretch) -> Link:
    """With the cue last: `B是A造成的`, `B由A引起`."""
    status: Status = "negated" if site.left.has(IS_NOT) else "stated"
    if not (copula := _BY.search(clause.text)):
        return Link(site.cue, clause, NOTHING, status)
    effect = trimmed(clause[: copula.start()].until(HELPERS))
    return Link(site.cue, trimmed(clause[copula.end() :]), an_effect(effect), status)


def _paired(first: Site, second: Site) -> Link:
    """`由于A导致B`, or `B是由于A造成的`."""
    closes = _closes(second)
    effect = (
        an_effect(clause_before(first.left))
        if closes
        else clause_after(second.right.after(_MODIFIES))
    )
    if closes and not first.left.has(_ENDS_IN_IS) and not _runs_into(first):
        effect = NOTHING
    cause = trimmed(first.right.until(HELPERS))
    return Link(first.cue, cause, effect, hypothetical=first.right.has(_MODAL))


def _explained(site: Site) -> Link | None:
    """`B是因为A`, or `由于A，B`. The second as often gives a repairer's reasoning as a cause."""
    if site.cue.text == "是由":  # Alone, it says what a thing is made of.
        return None
    if site.left.has(_ENDS_IN_IS):
        return Link(site.cue, clause_after(site.right), an_effect(clause_before(site.left)))
    cause = site.right.until(_THEREFORE).until(CLAUSE_EDGE)
    joint = _THEREFORE.match(site.right.text, len(cause.text))
    if not cause.has(FAULT) or (site.cue.text != "由于" and not (joint and joint[0] == "而")):
        return None
    rest = site.right[joint.end() :] if joint else NOTHING
    effect = clause_after(rest)
    if not effect or rest.until(CLAUSE_EDGE).has(STORY) or effect.has(_NO_EFFECT):
        return None
    return Link(site.cue, trimmed(cause), effect)


def _named(site: Site, following: Site | None) -> Link | None:
    """`B的原因是A`, `原因不明`, or the heading `故障原因：A`."""
    effect = clause_before(site.left) if site.left.has(_OF) else NOTHING
    if site.right.has(_UNKNOWN):
        return Link(site.cue, NOTHING, clause_before(site.left), "unknown")
    content = site.right.until(_SECTION_END)
    if following and following.kind != "noun" and content == site.right:
        return None  # The cue that follows says it more exactly.
    if content.has(_IS):
        cause = trimmed(content.after(_IS))
        return Link(site.cue, cause, effect) if cause else None
    headed = site.cue.text != "原因" or content.text.startswith((":", "："))
    if not headed or not content.has(FAULT) or content.has(STORY) or content.has(_RAMBLES):
        return None
    if (symptom := _SYMPTOM.search(site.left.text)) and not _RAMBLES.search(symptom[0]):
        effect = trimmed(site.left.group(symptom, "symptom"))
    return Link(site.cue, trimmed(content), effect)
