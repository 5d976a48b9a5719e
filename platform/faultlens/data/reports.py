"""Unlabelled reports, one at a time, from text, PDF, Word, JSON, tables, archives and folders."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from faultlens.core.document import Document
from faultlens.core.errors import FaultlensError
from faultlens.data import limits
from faultlens.data.files import File, find_files, reading, unpacked
from faultlens.data.findings import BadFile, BadRecord
from faultlens.data.formats import label_studio
from faultlens.data.formats.delimited import has_header
from faultlens.data.formats.fields import (
    Fields,
    Record,
    as_text,
    checked,
    name_for,
    names_for,
    value_for,
)
from faultlens.data.formats.json_records import is_json
from faultlens.data.formats.records import read_records, source_of
from faultlens.data.options import DEFAULTS, ReadOptions
from faultlens.data.pages import paged_document
from faultlens.data.sections import find_headings, sections_under

_RECORD_SUFFIXES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson")
_CAUSE_COLUMN = re.compile(r"(?i)(?<![a-z])causes?$|原因")
# Ten words, or twenty Chinese characters.
_PROSE = re.compile(r"\s*+(?:\S++\s++){9}\S|(?:[^\u4e00-\u9fff]{0,12}+[\u4e00-\u9fff]){20}")
_MARKUP = ("{\\rtf", "<!doctype", "<html", "<?xml")


@dataclass(frozen=True, slots=True)
class Unreadable:
    """A file or record that could not be read. It costs only itself."""

    source: str
    reason: str


def read_reports(
    paths: Iterable[str | Path], options: ReadOptions = DEFAULTS
) -> Iterator[Document | Unreadable]:
    """A path that does not exist raises at once, before any report is read."""
    listings = [(path, find_files(path)) for path in paths]
    return chain.from_iterable(path_reports(path, files, options) for path, files in listings)


def path_reports(
    path: str | Path, files: Iterator[File], options: ReadOptions
) -> Iterator[Document | Unreadable]:
    file = None
    for file in files:
        try:
            with unpacked(file) as members:
                for member in members:
                    yield from _guarded(member, options)
        except FaultlensError as error:
            yield _unreadable(file, error)
    if file is None:
        yield Unreadable(str(path), "holds no files")


def _guarded(file: File, options: ReadOptions) -> Iterator[Document | Unreadable]:
    try:
        with reading(file):
            report = None
            for report in _file_reports(file, options):
                yield report
            if report is None:
                raise BadFile("has no records")
    except FaultlensError as error:
        yield _unreadable(file, error)


def _unreadable(file: File, error: FaultlensError) -> Unreadable:
    return Unreadable(file.source, str(error).removeprefix(f"{file.source}: "))


def _file_reports(file: File, options: ReadOptions) -> Iterator[Document | Unreadable]:
    kind = file.kind()
    if kind == "pdf":
        from faultlens.data.formats.pdf import pdf_document

        document = pdf_document(file)
    elif kind == "docx":
        from faultlens.data.formats.word import word_document

        document = word_document(file)
    elif kind == "text" and _is_prose(file, options):
        # A character takes at most four bytes.
        limits.enforce(file.size // 4, limits.TEXT_CHARACTERS, "characters", file.source)
        pages = file.text(options.encoding).split("\f", limits.PAGES)
        limits.enforce(len(pages), limits.PAGES, "pages", file.source)
        document = paged_document(pages)
    else:
        records = read_records(file, options, required=("text", "group", "id"))
        for position, record in enumerate(records, 1):
            yield _record_report(record, f"{file.name}:{position}", file, options)
        return
    try:
        yield _finished(replace(document, id=str(file.name), source=file.source))
    except BadRecord as error:
        yield Unreadable(file.source, str(error))


def _is_prose(file: File, options: ReadOptions) -> bool:
    """Excel saves tab-separated tables as `.txt`, so a header counts as well as a suffix."""
    head = file.head(options.encoding)
    if head.lstrip().lower().startswith(_MARKUP):
        raise BadFile("is RTF, HTML or XML. Save it as DOCX, PDF or text.")
    if file.name.suffix.lower() in _RECORD_SUFFIXES or is_json(head):
        return False
    return not has_header(head, options)


def _record_report(
    record: Record, default_id: str, file: File, options: ReadOptions
) -> Document | Unreadable:
    source, fields = source_of(record, file), label_studio.own_fields(record.fields)
    try:
        if record.problem:
            raise BadRecord(record.problem)
        text = value_for("text", fields, options)
        group = name_for("group", fields, options)
        name = name_for("id", fields, options) or group or default_id
        document = Document(name, as_text(text), group, source=source, line=record.line)
        return _finished(replace(document, unread_columns=_other_prose(fields, options)))
    except BadRecord as error:
        return Unreadable(f"{source}:{record.line}", str(error))


def _other_prose(fields: Fields, options: ReadOptions) -> tuple[str, ...]:
    """A cause is often written in a column of its own, however briefly."""
    if options.text:
        return ()
    read = names_for("text", fields, options)
    return tuple(
        name
        for name, value in fields.items()
        if name not in read and isinstance(value, str) and value.strip()
        if _CAUSE_COLUMN.search(name) or _PROSE.match(value)
    )


def _finished(document: Document) -> Document:
    text = checked(document.text)
    if not text.strip():
        scanned = "is a scan with no text layer; run OCR on it first"
        raise BadRecord(scanned if document.unread_pages else "has no text")
    return replace(
        document, sections=document.sections or sections_under(find_headings(text), text)
    )
