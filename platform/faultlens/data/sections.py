"""A report's headings, and the stretch of text under each."""

import re
from collections.abc import Sequence

from faultlens.core.document import Span

_TOPICS = (
    "abstract|summary|background|introduction|description|narrative|conditions?|causes?|analysis|"
    "consequences?|significance|assessment|actions?|occurrences?|events?|conclusions?|findings|"
    "recommendations?|timeline|information|manufacturer|data|lessons learned|factors"
)
_QUALIFIERS = (
    "of|the|and|this|root|apparent|direct|probable|immediate|contributing|causal|corrective|"
    "safety|failure|incident"
)
_NUMBER = r"(?:\d{1,2}(?:\.\d{1,2})*\.?|[A-Z][.)]|[IVX]{1,4}[.)])[ \t]+"
_HEADING = re.compile(
    rf"#{{1,6}} +\S.*|(?P<english>(?:{_NUMBER})?[A-Z][A-Za-z /&,'()-]{{2,70}}:?)"
    r"|(?:[一二三四五六七八九十\d]{1,2}[、.．] ?)?[\u4e00-\u9fff]{0,8}"
    r"(?:原因|分析|经过|措施|概述|概况|现象|结论|建议|描述|后果)[:：]?"
)
_TOPIC = re.compile(rf"(?i)\b(?:{_TOPICS})\b")
_BARE = re.compile(
    rf"(?i)[#\s]*(?:{_NUMBER})?(?:\b(?:{_TOPICS}|{_QUALIFIERS})\b[\s/&,():]*)+"
    r"|[#\s一二三四五六七八九十\d、.．]*(?:故障|事故|事件|根本|直接|间接|主要|原因|分析)+[:：]?"
)
_VERB = re.compile(r"(?i)\b(?:is|are|was|were|has|have|had|will|be|been|due|did|that)\b")


def find_headings(text: str) -> list[Span]:
    """Short lines that name a part of a report, each labelled with its own text."""
    headings = []
    settled = True
    for line in re.finditer(r"[^\r\n]+", text):
        title = line[0].strip()
        if len(title) <= 80 and _is_heading(title, settled):
            headings.append(Span(line.start(), line.end(), title.lstrip("# ").rstrip(":：")))
            settled = True
        elif title:
            # The line after a full one that ends mid-sentence is the rest of that sentence.
            blank_follows = text.startswith(("\n\n", "\r\n\r\n"), line.end())
            settled = len(title) < 50 or title[-1] in '.:!?"”)。' or blank_follows
    return headings


def is_bare_heading(line: str) -> bool:
    """Whether it names a part, as "3. Root Cause of the Event" does, and tells nothing."""
    return len(line) <= 80 and _BARE.fullmatch(line) is not None


def _is_heading(line: str, settled: bool) -> bool:
    match = _HEADING.fullmatch(line)
    if not match or not match["english"]:
        return bool(match)
    words = line.split()
    styled = line.endswith(":") or all(word[0].isupper() for word in words if len(word) > 4)
    brief = len(words) <= 4 or (styled and len(words) <= 8)
    return settled and brief and bool(_TOPIC.search(line)) and not _VERB.search(line)


def sections_under(headings: Sequence[Span], text: str) -> tuple[Span, ...]:
    ends = [*(heading.start for heading in headings[1:]), len(text)]
    return tuple(
        Span(heading.start, end, heading.label)
        for heading, end in zip(headings, ends, strict=False)
    )
