"""Setting spans right: other units of offset, and spaces at their edges."""

import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, starmap

from faultlens.core.document import Span
from faultlens.data.findings import BadRecord, Finding
from faultlens.data.options import OffsetUnit

_WIDTHS: dict[OffsetUnit, Callable[[str], int]] = {
    "utf16": lambda character: 1 + (character > "\uffff"),
    "lf": lambda character: character != "\r",
    "bytes": lambda character: len(character.encode()),
}
_COUNTED_OTHERWISE = re.compile("\r\n|[\U00010000-\U0010ffff]")


@dataclass(frozen=True, slots=True)
class Mark:
    """A span as its file has it."""

    start: int
    end: int
    label: str
    text: str | None = None


class Ruler:
    """Turns the offsets stored with one text into code points."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._positions: dict[OffsetUnit, list[int]] = {}

    def place(self, mark: Mark, unit: OffsetUnit) -> Span | None:
        """Where the mark lies if it counts in `unit`; `None` if that is nowhere."""
        start, end = self._index(mark.start, unit), self._index(mark.end, unit)
        if start is None or end is None or not 0 <= start < end <= len(self.text):
            return None
        return Span(start, end, mark.label)

    def find(self, mark: Mark, stored: str) -> Span:
        """Where a mark's stored text lies: at its offsets in some unit, or else in one place."""
        units: tuple[OffsetUnit, ...] = ("characters", *_WIDTHS)
        readings = [*((mark, unit) for unit in units), (replace(mark, end=mark.end + 1), units[0])]
        for span in starmap(self.place, readings):
            if span and _same(self.text[span.start : span.end], stored):
                return span
        pattern = r"\s+".join(map(re.escape, stored.split()))
        places = [match.span() for match in re.finditer(pattern, self.text)]
        # Each emoji or line end before a span can have moved it by one, whatever the unit.
        drift = bisect_left(self._irregular, mark.end)
        near = [place for place in places if abs(place[0] - mark.start) <= drift]
        for candidates in (places, near):
            if len(candidates) == 1:
                return Span(*candidates[0], mark.label)
        raise BadRecord(
            "has a span whose stored text is not at its offsets, nor in one other place"
        )

    def likely_unit(self, marks: Sequence[Mark]) -> OffsetUnit:
        """The unit of a browser tool's spans that store no text: the one that cuts no word."""
        if not self._irregular:
            return "characters"
        units: tuple[OffsetUnit, ...] = ("lf", "utf16", "characters")
        readings = {tuple(self.place(mark, unit) for mark in marks): unit for unit in units}
        sound = [unit for spans, unit in readings.items() if all(map(self._is_whole, spans))]
        if len(readings) == 1 or len(sound) == 1:
            return (sound or ["characters"])[0]
        raise BadRecord(
            "has emoji or CRLF before a span that stores no text, so its offsets are ambiguous; "
            "give --read offsets=utf16, --read offsets=lf or --read offsets=characters"
        )

    @cached_property
    def _irregular(self) -> list[int]:
        return [match.start() for match in _COUNTED_OTHERWISE.finditer(self.text)]

    def _is_whole(self, span: Span | None) -> bool:
        if span is None or self.text[span.start].isspace() or self.text[span.end - 1].isspace():
            return False
        seams = (self.text[at - 1 : at + 1] for at in (span.start, span.end) if at)
        return not any(len(seam) == 2 and seam.isascii() and seam.isalnum() for seam in seams)

    def _index(self, offset: int, unit: OffsetUnit) -> int | None:
        if unit not in _WIDTHS:
            return offset
        if unit not in self._positions:
            self._positions[unit] = [0, *accumulate(map(_WIDTHS[unit], self.text))]
        positions = self._positions[unit]
        index = bisect_left(positions, offset)
        return index if positions[index : index + 1] == [offset] else None


def _same(sliced: str, stored: str) -> bool:
    """Tools write a line break in a span as a space, or as a backslash and an n."""
    return sliced == stored or re.sub(r"\s+", " ", sliced) == re.sub(r"(?:\s|\\n)+", " ", stored)


def place_marks(
    text: str,
    marks: Sequence[Mark],
    unit: OffsetUnit | None,
    source: str,
    line: int,
    findings: list[Finding],
) -> tuple[Span, ...]:
    """The marks as spans of `text`. `unit` is for those that store no text; `None` if unknown."""
    ruler = Ruler(text)
    unit = unit or ruler.likely_unit([mark for mark in marks if not mark.text])
    spans = []
    for mark in marks:
        span = ruler.find(mark, mark.text) if mark.text else ruler.place(mark, unit)
        if span is None:
            raise BadRecord("has a span that is empty or lies outside its text")
        if (span.start, span.end) != (mark.start, mark.end):
            reason = "a span's offsets did not count the characters of its text"
            moved = f"{mark.start}-{mark.end} is now {span.start}-{span.end}"
            findings.append(Finding("repaired", reason, source, line, moved))
        spans.append(span)
    return tidy(text, spans, source, line, findings)


def tidy(
    text: str, spans: Iterable[Span], source: str, line: int, findings: list[Finding]
) -> tuple[Span, ...]:
    """The spans in order, each once, without spaces at their edges."""
    kept: set[Span] = set()
    for span in spans:
        piece = text[span.start : span.end]
        trimmed, reason = span, None
        if len(core := piece.strip()) != len(piece):
            start = span.end - len(piece.lstrip())
            trimmed = Span(start, start + len(core), span.label)
            reason = "a span had spaces at its edges"
        if not core or trimmed in kept:
            reason = "a span was given twice" if core else "a span of spaces alone was removed"
        else:
            kept.add(trimmed)
        if reason:
            findings.append(Finding("repaired", reason, source, line, f"{span.start}-{span.end}"))
    return tuple(sorted(kept, key=lambda span: (span.start, span.end, span.label)))
