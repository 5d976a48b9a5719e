"""The checks that `data check`, `train` and `tune` all run on what was read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate

from faultlens.core.document import Document
from faultlens.data.causal_labels import meaning
from faultlens.data.findings import Action, Finding
from faultlens.data.options import ReadOptions
from faultlens.data.splits import group_key, plain

UNLABELLED = {
    "causal": "has no class, so a causal model neither learns from it nor is scored on it",
    "ner": "has no entity labels, so a NER model neither learns from it nor is scored on it",
}
NO_LABELS = "has no labels; if a column holds them, name it with --read label=COLUMN"
MISREAD = "has characters that come of a wrong encoding; try --read encoding=utf-8"
UNCLEAR = "a label may or may not mean causal; name those that do with --read causal=LABEL"
DUPLICATE = "repeats an earlier record's text"
CONTRADICTION = "repeats an earlier record's text with other labels"
SHARED_TEXT = "has a text that is also in an earlier split, which flatters scores"
SHARED_REPORT = "is from a report that is also in an earlier split, which flatters scores"
CUT_WORD = "has a span that starts or ends inside a word; check its offsets"
OVERLAP = "has spans that overlap; bert-span learns them all, and a tagger only the longest"

_INSIDE_WORD = re.compile("[A-Za-z][a-z]")
_MOJIBAKE = re.compile("â€|[ÃÂ][\xa0-\xbf]|锟斤拷")


def run_checks(splits: Mapping[str, Sequence[Document]], options: ReadOptions) -> Iterator[Finding]:
    texts: dict[str, tuple[str, Document]] = {}
    reports: dict[str, str] = {}
    for split, documents in splits.items():
        for document in documents:
            first_split, first = texts.setdefault(plain(document.text), (split, document))
            if first is not document:
                where = "line " if first.source == document.source else f"{first.source}:"
                earlier = f"as {where}{first.line or 1}"
                if _contradicts(first, document, options):
                    yield finding("note", CONTRADICTION, document, earlier)
                repeated = DUPLICATE if first_split == split else SHARED_TEXT
                yield finding("note", repeated, document, earlier)
            elif document.group and reports.setdefault(group_key(document), split) != split:
                yield finding("note", SHARED_REPORT, document)
            if _MOJIBAKE.search(document.text):
                yield finding("note", MISREAD, document)
            if _cuts_word(document):
                yield finding("note", CUT_WORD, document)
            if _overlaps(document):
                yield finding("note", OVERLAP, document)


def unlabelled(documents: Sequence[Document]) -> Iterator[Finding]:
    """The records that lack a kind of label which others have, or that have none at all."""
    classes = any(document.label is not None for document in documents)
    spans = any(document.entities is not None for document in documents)
    for document in documents:
        if not classes and not spans:
            yield finding("left out", NO_LABELS, document)
        if document.label is None and classes:
            yield finding("left out", UNLABELLED["causal"], document)
        if document.entities is None and spans:
            yield finding("left out", UNLABELLED["ner"], document)


def unclear_labels(documents: Sequence[Document], options: ReadOptions) -> Iterator[Finding]:
    """The first record with each label that is not known to mean causal or not."""
    firsts = {d.label: d for d in reversed(documents) if d.label is not None}
    for label in sorted(firsts):
        if meaning(label, options) is None:
            yield finding("note", UNCLEAR, firsts[label], label[:30])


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


def _cuts_word(document: Document) -> bool:
    edges = (edge for span in document.entities or () for edge in (span.start, span.end) if edge)
    return any(_INSIDE_WORD.match(document.text, edge - 1) for edge in edges)


def _overlaps(document: Document) -> bool:
    spans = document.entities or ()
    reached = accumulate((span.end for span in spans), max)
    return any(span.start < end for span, end in zip(spans[1:], reached, strict=False))
