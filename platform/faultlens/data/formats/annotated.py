"""Labelled records as documents: canonical, Label Studio, doccano, Prodigy, CLUENER, tables."""

from dataclasses import replace
from typing import Any

from faultlens.core.document import Document
from faultlens.data.findings import LINKS_UNUSED, BadRecord, Finding
from faultlens.data.formats import label_studio
from faultlens.data.formats.annotators import Vote
from faultlens.data.formats.fields import (
    Fields,
    as_text,
    checked,
    decoded,
    name_for,
    simplified,
    value_for,
)
from faultlens.data.formats.marks import holds_spans, listed_spans, parse_marks, span_keys
from faultlens.data.formats.offsets import place_marks, tidy
from faultlens.data.formats.tags import TagDecoder
from faultlens.data.formats.token_lists import TokenList
from faultlens.data.options import OffsetUnit, ReadOptions


class AnnotatedReader:
    """Reads the records of one file. `known` is always a record's fields by simplified name."""

    def __init__(self, options: ReadOptions, findings: list[Finding]) -> None:
        self.options = options
        self.findings = findings
        self.decoder = TagDecoder()

    def votes(self, record: Fields, source: str, line: int) -> list[Vote]:
        """What each annotator made of a record."""
        fields = label_studio.own_fields(record)
        known = {simplified(name): value for name, value in fields.items()}
        stored = value_for("text", fields, self.options)
        tokens = TokenList.of(known, stored)
        text = checked(tokens.text if tokens else as_text(stored))
        if not text.strip():
            raise BadRecord("has no text")
        name, group = name_for("id", fields, self.options), name_for("group", fields, self.options)
        blank = Document(name or "", text, group, source=source, line=line)

        if label_studio.is_task(record):
            marked = label_studio.annotations(record, self.options)
            documents = [self._labelled(blank, one, one["label"], None) for one in marked]
            return [Vote(document, (source, line)) for document in documents or [blank]]
        label = decoded(value_for("label", fields, self.options))
        spans = tokens.spans(known, label, self.options, self.decoder, line) if tokens else None
        if spans is None:
            return [self._vote(blank, known, label)]
        entities = tidy(text, spans, source, line, self.findings)
        label = None if isinstance(label, list) else _class_name(label)
        return [Vote(replace(blank, label=label, entities=entities))]

    def _vote(self, blank: Document, known: Fields, label: Any) -> Vote:
        """Tools that run in a browser may not count characters; the others do."""
        if known.get("answer") in ("accept", "reject", "ignore"):
            return Vote(self._prodigy(blank, known, label), known.get("taskhash"))
        if "annotationid" in known:
            # Label Studio's JSON-MIN and CSV repeat a task for each annotator.
            return Vote(self._labelled(blank, known, label, None), (blank.source, blank.id))
        if isinstance(label, list) or "relations" in known or "startoffset" in span_keys(known):
            return Vote(self._labelled(blank, known, label, None), doccano=True)
        return Vote(self._labelled(blank, known, label, "characters"))

    def _prodigy(self, blank: Document, known: Fields, label: Any) -> Document:
        """Prodigy asks a question of each record. Rejecting a class says that it does not apply."""
        if known["answer"] == "accept":
            no_spans: Fields = {"spans": []} if known.get("viewid") == "ner_manual" else {}
            return self._labelled(blank, {**no_spans, **known}, label, "characters")
        if known["answer"] == "reject" and isinstance(label, str) and not known.get("spans"):
            return replace(blank, label=f"not {label}")
        return blank

    def _labelled(
        self, blank: Document, known: Fields, label: Any, unit: OffsetUnit | None
    ) -> Document:
        source, line = blank.source or "", blank.line or 0
        listed = listed_spans(known)
        if holds_spans(label):
            listed = label if label or listed is None else listed
            label = None
        if known.get("relations"):
            self.findings.append(Finding("left out", LINKS_UNUSED, source, line))
        entities = None
        if listed is not None:
            marks, unit = list(parse_marks(listed)), self.options.offsets or unit
            entities = place_marks(blank.text, marks, unit, source, line, self.findings)
        return replace(blank, label=_class_name(label), entities=entities)


def _class_name(label: Any) -> str | None:
    """Several classes are joined by `#`, as in doccano's CSV."""
    if isinstance(label, dict):
        label = [name for name, score in label.items() if score] or [f"not {n}" for n in label]
    names = label if isinstance(label, list) else [label]
    return checked("#".join(sorted(as_text(name).strip() for name in names))) or None
