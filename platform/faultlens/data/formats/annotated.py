"""Labelled records as documents: canonical, doccano, Prodigy, CLUENER, token lists and tables."""

import ast
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from pydantic_core import from_json

from faultlens.core.document import Document, Span
from faultlens.data.findings import LINKS_UNUSED, BadFile, BadRecord, Finding
from faultlens.data.formats import label_studio
from faultlens.data.formats.annotators import Vote
from faultlens.data.formats.fields import (
    as_text,
    checked,
    name_for,
    simplified,
    value_for,
)
from faultlens.data.formats.marks import holds_spans, parse_marks
from faultlens.data.formats.offsets import place_marks, tidy
from faultlens.data.formats.tags import TagDecoder, join_tokens
from faultlens.data.options import OffsetUnit, ReadOptions

Fields = Mapping[str, Any]


class AnnotatedReader:
    """Reads the records of one file."""

    def __init__(self, options: ReadOptions, findings: list[Finding]) -> None:
        self.options = options
        self.findings = findings
        self.decoder = TagDecoder()

    def votes(self, fields: Fields, source: str, line: int) -> list[Vote]:
        """What each annotator made of a record."""
        is_task = label_studio.is_task(fields)
        data = label_studio.task_fields(fields) if is_task else fields
        known = {simplified(name): value for name, value in data.items()}
        text = value_for("text", data, self.options)
        tokens = _token_list(known, text)
        if tokens is not None:
            text, starts = _lay_out(tokens, text)
        text = checked(as_text(text))
        if not text.strip():
            raise BadRecord("has no text")
        names = (name_for("id", data, self.options) or "", name_for("group", data, self.options))
        blank = Document(names[0], text, names[1], source=source, line=line)

        if is_task:
            marked = label_studio.annotations(fields, self.options)
            votes = [self._labelled(blank, one, one["label"], None) for one in marked]
            return [Vote(vote, (source, line)) for vote in votes or [blank]]
        label = _decoded(value_for("label", data, self.options))
        if (
            tokens is not None
            and (spans := self._token_spans(tokens, starts, known, label, line)) is not None
        ):
            entities = tidy(text, spans, source, line, self.findings)
            label = None if isinstance(label, list) else _class_name(label)
            return [Vote(replace(blank, label=label, entities=entities))]
        if "answer" in known:
            task = known.get("taskhash")
            return [Vote(self._answered(blank, known, label), task and ("prodigy", task))]
        if isinstance(label, list) or "relations" in known or "startoffset" in _span_keys(known):
            return [Vote(self._labelled(blank, known, label, None), doccano=True)]
        return [Vote(self._labelled(blank, known, label, "characters"))]

    def _labelled(
        self, blank: Document, known: Fields, label: Any, unit: OffsetUnit | None
    ) -> Document:
        source, line = blank.source or "", blank.line or 0
        spans = _decoded(known.get("entities", known.get("spans")))
        if holds_spans(label):
            spans, label = label if label or spans is None else spans, None
        if known.get("relations"):
            self.findings.append(Finding("left out", LINKS_UNUSED, source, line))
        entities = None
        if spans is not None:
            marks, unit = list(parse_marks(spans)), self.options.offsets or unit
            entities = place_marks(blank.text, marks, unit, source, line, self.findings)
        return replace(blank, label=_class_name(label), entities=entities)

    def _answered(self, blank: Document, known: Fields, label: Any) -> Document:
        """Prodigy asks a question of each record. Rejecting a class says that it does not apply."""
        if known["answer"] == "accept":
            no_spans: Fields = {"spans": []} if known.get("viewid") == "ner_manual" else {}
            return self._labelled(blank, {**no_spans, **known}, label, "characters")
        if known["answer"] == "reject" and isinstance(label, str) and not known.get("spans"):
            return replace(blank, label=f"not {label}")
        return blank

    def _token_spans(
        self, tokens: list[str], starts: Sequence[int], known: Fields, label: Any, line: int
    ) -> list[Span] | None:
        """Spans from a tag for each token, or from offsets that count tokens."""
        tags = _decoded(known.get("nertags", known.get("tags", known.get("ner"))))
        if isinstance(label, list) and (self.options.label or tags is None):
            tags = label
        if isinstance(tags, list) and not holds_spans(tags):
            return self.decoder.spans(tokens, starts, self._tag_names(tags), line)
        counts_tokens = "type" in _span_keys(known) or "text" not in known
        if (self.options.offsets or ("tokens" if counts_tokens else None)) != "tokens":
            return None
        if (listed := _decoded(known.get("entities", known.get("spans")))) is None:
            return None
        marks = list(parse_marks(listed))
        if not all(0 <= mark.start < mark.end <= len(tokens) for mark in marks):
            raise BadRecord("has a span outside its tokens; is it --read offsets=characters?")
        ends = [start + len(token) for start, token in zip(starts, tokens, strict=False)]
        return [Span(starts[mark.start], ends[mark.end - 1], mark.label) for mark in marks]

    def _tag_names(self, tags: list[Any]) -> list[str]:
        if not all(isinstance(tag, int) for tag in tags):
            return [as_text(tag) for tag in tags]
        names = self.options.tag_names
        if wrong := [tag for tag in tags if not 0 <= tag < len(names)]:
            raise BadFile(
                f"its tags are numbers, and {max(wrong)} has no name. Name them all, in order "
                "from 0, with --read tag_names=O,B-Type,I-Type,..."
            )
        return [names[tag] for tag in tags]


def _token_list(known: Fields, text: Any) -> list[str] | None:
    for value in (
        text if isinstance(text, list) else None,
        known.get("tokens"),
        known.get("words"),
    ):
        tokens = _decoded(value)
        if isinstance(tokens, list) and not holds_spans(tokens):
            return [as_text(token) for token in tokens]
    return None


def _lay_out(tokens: list[str], text: Any) -> tuple[str, Sequence[int]]:
    """The record's own text if the tokens spell it, and otherwise the tokens joined."""
    if isinstance(text, str) and "".join(text.split()) == "".join(tokens):
        starts, at = [], 0
        for token in tokens:
            starts.append(at := text.find(token, at))
            at += len(token)
        if -1 not in starts:
            return text, starts
    return join_tokens(tokens, by_character=len(tokens) > 5)


def _span_keys(known: Fields) -> set[str]:
    spans = known.get("entities")
    first = spans[0] if isinstance(spans, list) and spans else None
    return set(map(simplified, first)) if isinstance(first, dict) else set()


def _decoded(value: Any) -> Any:
    """A table keeps a list in a cell as JSON or, if pandas wrote it, as Python."""
    if not isinstance(value, str):
        return value
    if re.match(r"""\s*(?:\[\s*[\[\]{"'\d]|\{\s*["'])""", value):
        for parse in (from_json, ast.literal_eval):
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
                return parse(value)
    return value if value.strip() else None


def _class_name(label: Any) -> str | None:
    """Several classes are joined by `#`, as in doccano's CSV."""
    if isinstance(label, dict):
        label = [name for name, score in label.items() if score] or [f"not {n}" for n in label]
    names = label if isinstance(label, list) else [label]
    return checked("#".join(sorted(as_text(name).strip() for name in names))) or None
