"""What kind each wrong answer is, and which are the most worth reading."""

from collections.abc import Iterable, Iterator
from itertools import chain, zip_longest
from typing import Any, Literal

from pydantic import BaseModel

from faultlens.analysis.scoring import count
from faultlens.core.document import Document, Span, Task
from faultlens.data.sentences import split_sentences

Kind = Literal["wrong_type", "wrong_edges", "spurious", "missed"]
KINDS: dict[Task, tuple[Kind, ...]] = {
    "ner": ("wrong_type", "wrong_edges", "spurious", "missed"),
    "causal": ("spurious", "missed"),
}


class Mention(BaseModel):
    """Offsets are into the record's text."""

    start: int
    end: int
    label: str
    text: str


class Mistake(BaseModel):
    kind: Kind
    id: str
    source: str | None
    line: int | None
    text: str
    """The record, or for an entity the sentence that holds it."""
    expected: Mention | None = None
    found: Mention | None = None
    confidence: float | None = None
    """The model's in its wrong answer. A missed entity has none."""


def mistakes(task: Task, document: Document, given: Any) -> Iterator[Mistake]:
    record: dict[str, Any] = {"id": document.id, "source": document.source, "line": document.line}
    if task == "causal":
        counts = count(task, document, given)["causal"]
        if counts.spurious:
            yield Mistake(kind="spurious", text=document.text, confidence=given, **record)
        if counts.missed:
            yield Mistake(kind="missed", text=document.text, confidence=1 - given, **record)
        return
    scores = {Span(span.start, span.end, span.label): span.score for span in given}
    for kind, expected, found in _pairs(set(document.entities or ()), set(scores)):
        yield Mistake(
            kind=kind,
            text=_sentences_around(document.text, [span for span in (expected, found) if span]),
            expected=_mention(document.text, expected),
            found=_mention(document.text, found),
            confidence=scores[found] if found else None,
            **record,
        )


def worst(made: Iterable[Mistake], limit: int) -> list[Mistake]:
    """The most confident of each kind in turn, so that no kind crowds out the others."""
    by_kind: dict[Kind, list[Mistake]] = {}
    for mistake in sorted(made, key=lambda mistake: -(mistake.confidence or 0.0)):
        by_kind.setdefault(mistake.kind, []).append(mistake)
    return list(filter(None, chain(*zip_longest(*by_kind.values()))))[:limit]


def _pairs(truth: set[Span], given: set[Span]) -> Iterator[tuple[Kind, Span | None, Span | None]]:
    """Each wrong span is in one mistake. The likest overlapping spans pair off first."""
    missed, spurious = truth - given, given - truth
    overlaps = [(-_likeness(a, b), a, b) for a in missed for b in spurious if _likeness(a, b) > 0]
    for _, expected, found in sorted(overlaps):
        if expected in missed and found in spurious:
            missed.remove(expected)
            spurious.remove(found)
            yield (
                "wrong_type" if _likeness(expected, found) == 1 else "wrong_edges",
                expected,
                found,
            )
    yield from (("spurious", None, span) for span in sorted(spurious))
    yield from (("missed", span, None) for span in sorted(missed))


def _likeness(a: Span, b: Span) -> float:
    """1 for the same edges, and 0 or less for no overlap."""
    shared = min(a.end, b.end) - max(a.start, b.start)
    return shared / (max(a.end, b.end) - min(a.start, b.start))


def _sentences_around(text: str, spans: list[Span]) -> str:
    first, last = min(span.start for span in spans), max(span.end for span in spans)
    bounds = split_sentences(text)
    start = max((start for start, _ in bounds if start <= first), default=0)
    return text[start : min((end for _, end in bounds if end >= last), default=len(text))]


def _mention(text: str, span: Span | None) -> Mention | None:
    if span is None:
        return None
    return Mention(
        start=span.start, end=span.end, label=span.label, text=text[span.start : span.end]
    )
