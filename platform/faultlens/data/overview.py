"""What `data check` shows: counts, labels, lengths and every finding."""

from collections import Counter
from statistics import median_low

from pydantic import BaseModel

from faultlens.core.document import Document, Language
from faultlens.data import checks
from faultlens.data.findings import Finding
from faultlens.data.language import language_of
from faultlens.data.options import ReadOptions
from faultlens.data.sources import Source
from faultlens.data.splits import group_key


class Lengths(BaseModel):
    """In characters."""

    shortest: int
    median: int
    longest: int


class Overview(BaseModel):
    source: str
    language: Language
    records: int
    splits: dict[str, int]
    groups: int
    labels: dict[str, int]
    """Records of each class, as typed."""
    entities: dict[str, int]
    """Spans of each type."""
    without_entities: int
    """Records that count as having no entity, as opposed to being unlabelled."""
    lengths: Lengths
    duplicates: int
    contradictions: int
    shared: int
    """Records whose text is also in an earlier split."""
    findings: list[Finding]


def overview(source: Source, options: ReadOptions) -> Overview:
    documents = source.documents
    findings = [
        *source.findings,
        *checks.unlabelled(documents),
        *checks.unclear_labels(documents, options),
        *checks.run_checks(source.splits, options),
    ]
    reasons = Counter(finding.reason for finding in findings)
    return Overview(
        source=source.name,
        language=language_of(document.text for document in documents),
        records=len(documents),
        splits={name: len(split) for name, split in source.splits.items()},
        groups=len(set(map(group_key, documents))),
        labels=dict(Counter(d.label for d in documents if d.label is not None).most_common()),
        entities=dict(Counter(s.label for d in documents for s in d.entities or ()).most_common()),
        without_entities=sum(document.entities == () for document in documents),
        lengths=_lengths(documents),
        duplicates=reasons[checks.DUPLICATE],
        contradictions=reasons[checks.CONTRADICTION],
        shared=reasons[checks.SHARED_TEXT],
        findings=findings,
    )


def _lengths(documents: list[Document]) -> Lengths:
    lengths = [len(document.text) for document in documents] or [0]
    return Lengths(shortest=min(lengths), median=median_low(lengths), longest=max(lengths))
