"""Which of a sentence's entities failed or are blamed. Being named nearby is not enough."""

import re
from collections.abc import Iterator, Sequence

from faultlens.analysis.causes.clauses import pattern
from faultlens.core.results import Entity, Part, Sentence

_REACH = 80
_STATE = (
    "failed|tripped|inoperable|leak(?:ed|ing)|ruptured|cracked|broken|damaged|degraded|faulted|"
    "faulty|defective|seized|stuck|overheated|shorted|blown|clogged|corroded|worn|dropped(?! to)|"
    "malfunction(?:ed|ing)|loose"
)
_EVENT = (
    "failures?|trips?|faults?|leaks?|leakage|ruptures?|cracks?|damage|degradation|malfunctions?|"
    "inoperability|lockout|fouling"
)
_TAG = r"""(?:\([^()]{1,30}\)|\[\w{1,4}\]|["'“#]*+[\w./-]*\d[\w./-]*+["'”]?|["'“]?[A-E]\b["'”]?)"""
_FILLER = rf"(?:the|an?|both|all|one|two|three|four|of|and|unit|train|division|running|only|{_TAG})"
# `The sirens in Lee County are inoperable`
_PLACE = (
    r"(?: (?:in|at) (?:(?!and |that |which |when |while )[\w'-]+ ){1,4}(?=is |are |was |were ))"
)
_AFTER = pattern(
    rf"^(?:,?(?: and)? \d\w*| {_TAG}| (?:sub)?systems?| trains?| units?){{0,8}}(?:{_PLACE}| )"
    rf"(?:(?:{_EVENT})\b(?! (?:test|rate|set|signal|log|detect|unit|module|function|circuit|"
    r"system|valve|coil|control|annunciator|alarm|relay(?! actuat)|mode|breaker))|"
    r"(?:(?:is|are|was|were|has|have|had|been|being|became|declared|found|rendered|to be|also|then|"
    r"already|considered|determined|isolated and|(?!manually|intentionally)\w+ly) ){0,5}"
    rf"(?:{_STATE}|broke|burst|lost|locked out|caught fire|did not (?:start|open|close))\b)"
    r"|^(?:内部|本体|出现|发生|存在|严重|突然|已经?|的){0,3}"
    r"(?:故障(?![码灯])|损坏|失效|失灵|跳闸|[泄渗]漏|漏[油气水电]|[断破开]裂|烧[毁坏损]|"
    r"卡[死滞涩]|磨损|"
    r"老化|短路|断路|堵塞|过热|松动|击穿|接触不良)"
)
_BEFORE = pattern(
    rf"\b(?:(?:{_EVENT}|loss) (?:of|in|on|(?<!trip )from|to)(?: {_FILLER}){{0,5}}|"
    rf"(?<!ly )(?:{_STATE})(?: (?:open|closed|{_TAG})){{0,2}}) $"
)
# In `the supply to the charger was lost`, it was not the charger.
_SERVED = pattern(
    rf"\b(?:supply|line|power|breaker|feed|sprinkler|flow) (?:to|for)(?: {_FILLER}){{0,5}} $"
)
_UNREAL = pattern(
    r"\b(?:no|not|nor|without|if|could|would|might|should|potential|postulated|assum\w+|"
    r"credible|requires?|"
    r"prevent|in the event)\b(?:(?!\b(?:due to|because|but|when)\b)[^,;])*$|"
    r"(?:[未无若]|没有|如果|是否|防止|避免)[^，,；;]*$"
)
# What follows shows that it was only supposed, or was meant.
_NO_FAILURE = pattern(
    r"^(?:(?!\b(?:which|that|and|because|due)\b)[^,;])*?\b(?:would|could(?! not)|"
    r"cannot impact|(?:is|was) assumed)\b|"
    r"\binoperable (?:for|due to) (?:(?:scheduled|planned) )?(?:maintenance|testing)\b"
)
# In `low steam generator level` or `an ECCS signal`, it only says which level or signal.
_MEASURED = pattern(
    r"^(?: \(\w+\))?(?: (?:system|water|initiation|isolation))* "
    r"(?:levels?|pressure|temperatures?|flow|signals?|actuation|rooms?)\b"
    r"(?! (?:switch|transmitter|sens|control|indicat|regulat|boundary))"
)
_WHERE = pattern(
    r"\b(?:during|while|near|underneath|within|throughout|between|through|into|"
    r"(?<!damage )to(?! be)|"
    r"(?:level|pressure|temperature)s? (?:in|on|of))\b"
)
# What lies between the words of one compound, as in `coolant injection (HPCI) pump`.
_JOINT = re.compile(r" ?\(?|\) ?|(?i: system )| \d[A-D]? ")


def failed(sentence: Sentence, entities: Sequence[Entity]) -> Iterator[Entity]:
    """In `the pump seal leaked`, the pump failed as well as its seal."""
    supposed = {
        entity.start
        for record in sentence.causes
        for part in (record.cause, record.effect)
        if part and record.hypothetical
        for entity in part.entities
    }
    for compound in _compounds(sentence, [e for e in entities if e.start not in supposed]):
        start, end = compound[0].start - sentence.start, compound[-1].end - sentence.start
        before = _flat(sentence.text[max(start - _REACH, 0) : start])
        after = _flat(sentence.text[end : end + _REACH]).removeprefix(")")
        said = _BEFORE.search(before) or (_AFTER.match(after) and not _SERVED.search(before))
        if said and not _UNREAL.search(before) and not _NO_FAILURE.search(after):
            yield from compound


def blamed(sentence: Sentence, cause: Part) -> Iterator[Entity]:
    """Those in a cause, less those that only tell where or when it was, or what was measured."""
    broken = list(failed(sentence, cause.entities))
    for compound in _compounds(sentence, cause.entities):
        before = _flat(cause.text[: compound[0].start - cause.start])
        after = _flat(cause.text[compound[-1].end - cause.start :]).removeprefix(")")
        if compound[0] in broken or not (_WHERE.search(before) or _MEASURED.match(after)):
            yield from compound


def _compounds(sentence: Sentence, entities: Sequence[Entity]) -> list[list[Entity]]:
    compounds: list[list[Entity]] = []
    previous = 0
    for entity in entities:
        gap = sentence.text[previous : entity.start - sentence.start]
        if compounds and _JOINT.fullmatch(_flat(gap)):
            compounds[-1].append(entity)
        else:
            compounds.append([entity])
        previous = entity.end - sentence.start
    return compounds


def _flat(text: str) -> str:
    return re.sub(r"\s+", " ", text)
