"""Documents as canonical JSONL, CoNLL or Parquet."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

from faultlens.core.document import Document, Span
from faultlens.core.errors import FaultlensError
from faultlens.data.checks import finding
from faultlens.data.findings import Finding
from faultlens.data.language import language_of

# The prefix of a one-token entity, and of a longer one's first, inner and last tokens.
SCHEMES = {"bio": "BBII", "bioes": "SBIE", "bilou": "UBIL", "bmes": "SBME"}


def canonical(document: Document) -> dict[str, Any]:
    fields: dict[str, Any] = {
        "id": document.id,
        "group": document.group,
        "text": document.text,
        "label": document.label,
    }
    if document.entities is not None:
        fields["entities"] = [
            {"start": span.start, "end": span.end, "label": span.label}
            for span in document.entities
        ]
    return {name: value for name, value in fields.items() if value is not None}


def jsonl_lines(documents: Sequence[Document]) -> Iterator[str]:
    return (json.dumps(canonical(document), ensure_ascii=False) + "\n" for document in documents)


def write_parquet(documents: Sequence[Document], path: Path) -> None:
    import pyarrow as pa
    from pyarrow.parquet import write_table

    span = pa.struct({"start": pa.int32(), "end": pa.int32(), "label": pa.string()})
    strings = dict.fromkeys(("id", "group", "text", "label"), pa.string())
    schema = pa.schema({**strings, "entities": pa.list_(span)})
    write_table(pa.Table.from_pylist([canonical(d) for d in documents], schema), path)


def conll_lines(
    documents: Sequence[Document], scheme: str, findings: list[Finding]
) -> Iterator[str]:
    """English by word and Chinese by character. What CoNLL cannot hold becomes a finding."""
    if all(document.entities is None for document in documents):
        raise FaultlensError("No record has entities, and CoNLL holds nothing else. Use jsonl.")
    by_character = language_of(document.text for document in documents) == "zh"
    token = re.compile(r"[^\r\n\t]" if by_character else r"\S+")
    grouped = any(document.group for document in documents)
    group = None
    for document in documents:
        spans = _outermost(document.entities or ())
        lost = {
            "CoNLL cannot hold a record whose entities are unlabelled": document.entities is None,
            "CoNLL cannot hold a record's class": document.label is not None,
            "CoNLL cannot hold overlapping spans, so only the longest was written": (
                len(spans) < len(document.entities or ())
            ),
        }
        findings += [finding("left out", reason, document) for reason in lost if lost[reason]]
        if document.entities is not None:
            if grouped and (document.group is None or document.group != group):
                yield "-DOCSTART-\tO\n\n"
            group = document.group
            yield from _rows(document.text, spans, token, SCHEMES[scheme])
            yield "\n"


def _outermost(spans: Sequence[Span]) -> list[Span]:
    kept, taken = [], set[int]()
    for span in sorted(spans, key=lambda span: span.start - span.end):
        if taken.isdisjoint(covered := range(span.start, span.end)):
            kept.append(span)
            taken.update(covered)
    return sorted(kept)


def _rows(text: str, spans: list[Span], token: re.Pattern[str], prefixes: str) -> Iterator[str]:
    """A token never crosses the edge of a span."""
    edges = [0, *(edge for span in spans for edge in (span.start, span.end)), len(text)]
    for at, (start, end) in enumerate(pairwise(edges)):
        tokens = token.findall(text, start, end)
        tags = ["O"] * len(tokens)
        if at % 2:
            single, first, inner, last = tuple(prefixes)
            marks = first + inner * (len(tokens) - 2) + last if len(tokens) > 1 else single
            tags = [f"{mark}-{spans[at // 2].label}" for mark in marks]
        yield from (f"{word}\t{tag}\n" for word, tag in zip(tokens, tags, strict=True))
