"""brat standoff: a `.txt` file, and its spans in the `.ann` file beside it."""

import re
from dataclasses import replace
from itertools import pairwise

from faultlens.core.document import Document, Span
from faultlens.data.findings import LINKS_UNUSED, BadRecord, Finding
from faultlens.data.formats.offsets import Mark, place_marks

_SPAN = re.compile(r"T\S*\s+(\S+) (\d+ \d+(?:;\d+ \d+)*)(?:\t(.*))?")


def brat_document(
    name: str, text: str, standoff: str, source: str, findings: list[Finding]
) -> Document:
    spans: set[Span] = set()
    for number, line in enumerate(re.split("\r\n|[\r\n]", standoff), 1):
        if match := _SPAN.fullmatch(line):
            marks = _marks(*match.groups())
            placed = place_marks(text, marks, "characters", source, number, findings)
            gaps = [text[a.end : b.start] for a, b in pairwise(placed)]
            if any(gap.strip() for gap in gaps):
                reason = "a discontinuous span became one span for each piece"
                findings.append(Finding("repaired", reason, source, number))
                spans.update(placed)
            elif placed:
                # brat breaks a span in two wherever it crosses a line end.
                spans.add(replace(placed[0], end=placed[-1].end))
        elif line.startswith("T"):
            raise BadRecord(f"line {number} is not a span such as `T1<tab>Type 4 8<tab>text`")
        elif line.strip() and not line.startswith("#"):
            findings.append(Finding("left out", LINKS_UNUSED, source, number))
    return Document(name, text, entities=tuple(sorted(spans)), source=source)


def _marks(label: str, offsets: str, stored: str | None) -> list[Mark]:
    """The pieces of a span. Their texts are stored with a space between them."""
    pieces = [tuple(map(int, piece.split())) for piece in offsets.split(";")]
    marks, at = [], 0
    for start, end in pieces:
        piece = slice(at, at + end - start if len(pieces) > 1 else None)
        marks.append(Mark(start, end, label, stored and stored[piece]))
        at += end - start + 1
    return [mark for mark in marks if mark.start != mark.end]
