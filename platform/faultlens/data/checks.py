"""The checks that `data check`, `train` and `tune` all run on what was read."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from faultlens.core.document import Document
from faultlens.data.causal_labels import meaning
from faultlens.data.findings import Action, Finding
from faultlens.data.options import ReadOptions
from faultlens.data.splits import group_key, plain

DUPLICATE = "repeats an earlier record's text"
CONTRADICTION = "repeats an earlier record's text with other labels"
SHARED_TEXT = "has a text that is also in an earlier split, which flatters scores"
SHARED_REPORT = "is from a report that is also in an earlier split, which flatters scores"
OVERLAP = "has spans that overlap; a tagger learns the longest, and is scored against all"


def run_checks(splits: Mapping[str, Sequence[Document]], options: ReadOptions) -> Iterator[Finding]:
    texts: dict[str, tuple[str, Document]] = {}
    reports: dict[str, str] = {}
    for split, documents in splits.items():
        for document in documents:
            first_split, first = texts.setdefault(plain(document.text), (split, document))
            if first is not document:
                earlier = f"{first_split}, line {first.line}"
                if _contradicts(first, document, options):
                    yield finding("note", CONTRADICTION, document, earlier)
                repeated = DUPLICATE if first_split == split else SHARED_TEXT
                yield finding("note", repeated, document, earlier)
            elif document.group and reports.setdefault(group_key(document), split) != split:
                yield finding("note", SHARED_REPORT, document)
            if _overlaps(document):
                yield finding("note", OVERLAP, document)


def finding(action: Action, reason: str, document: Document, detail: str | None = None) -> Finding:
    return Finding(action, reason, document.source, document.line, detail)


def _contradicts(one: Document, other: Document, options: ReadOptions) -> bool:
    labels = {meaning(d.label, options) or d.label for d in (one, other) if d.label is not None}
    mentions = {
        tuple((plain(d.text[span.start : span.end]), span.label) for span in d.entities)
        for d in (one, other)
        if d.entities is not None
    }
    return len(labels) > 1 or len(mentions) > 1


def _overlaps(document: Document) -> bool:
    spans = document.entities or ()
    reached = accumulate((span.end for span in spans), max)
    return any(span.start < end for span, end in zip(spans[1:], reached, strict=False))
