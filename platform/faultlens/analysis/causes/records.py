"""A sentence's cause records, with offsets into its report."""

import re
from bisect import bisect_left

from faultlens.analysis.causes import chinese, english
from faultlens.analysis.causes.links import Stretch
from faultlens.core.results import Cause, Part, Passage, Sentence

_KEPT = re.compile(r"\S|(?<=\S)\s")
_SPACE = re.compile(r"\s")


def cause_records(sentence: Sentence) -> list[Cause]:
    """The rules see each run of spaces and line breaks as one space."""
    offsets = [kept.start() for kept in _KEPT.finditer(sentence.text)]
    flat = Stretch(_SPACE.sub(" ", "".join(sentence.text[offset] for offset in offsets)))
    entities = sorted(sentence.entities or (), key=lambda entity: entity.start)

    def passage(stretch: Stretch) -> Passage:
        start, end = offsets[stretch.start], offsets[stretch.start + len(stretch.text) - 1] + 1
        text = sentence.text[start:end]
        return Passage(start=sentence.start + start, end=sentence.start + end, text=text)

    def part(stretch: Stretch) -> Part | None:
        if not stretch:
            return None
        found = passage(stretch)
        low, high = (
            bisect_left(entities, edge, key=lambda entity: entity.start)
            for edge in (found.start, found.end)
        )
        return Part(**dict(found), entities=[e for e in entities[low:high] if e.end <= found.end])

    return [
        Cause(
            status=link.status,
            hypothetical=link.hypothetical,
            cue=passage(link.cue),
            cause=part(link.cause),
            effect=part(link.effect),
        )
        for link in (*english.links(flat), *chinese.links(flat))
        if link.cause or link.effect or link.status == "unknown"
    ]
