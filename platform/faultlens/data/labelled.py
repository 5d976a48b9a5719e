"""Labelled files as documents, each in the format that its content shows."""

from collections.abc import Iterator, Sequence

from faultlens.core.document import Document
from faultlens.core.errors import FaultlensError
from faultlens.data import limits
from faultlens.data.files import File, reading
from faultlens.data.findings import BadRecord, Finding
from faultlens.data.formats.annotated import AnnotatedReader
from faultlens.data.formats.annotators import Vote, merge_votes
from faultlens.data.formats.brat import brat_document
from faultlens.data.formats.conll import conll_documents, conll_layout
from faultlens.data.formats.fields import checked
from faultlens.data.formats.json_records import is_json
from faultlens.data.formats.records import read_records, source_of
from faultlens.data.options import ReadOptions


def read_labelled(
    files: Sequence[File], options: ReadOptions, findings: list[Finding]
) -> list[Document]:
    """Every record that can be read. A file that cannot is a finding, unless none can."""
    by_source = {file.source: file for file in files}
    votes: list[Vote] = []
    failures: list[FaultlensError] = []
    found: list[Finding] = []
    for file in files:
        if file.source.removesuffix(".txt") + ".ann" in by_source:
            continue
        try:
            with reading(file):
                votes += list(_file_votes(file, by_source, options, found))
        except FaultlensError as error:
            failures.append(error)
            reason = str(error).removeprefix(f"{file.source}: ").rstrip(".")
            found.append(Finding("refused", f"the file {reason}", file.source))
    if not votes:
        raise failures[0] if failures else _nothing_read(files, found)
    findings += found
    return list(merge_votes(votes, options, findings))


def _file_votes(
    file: File, by_source: dict[str, File], options: ReadOptions, findings: list[Finding]
) -> Iterator[Vote]:
    file.require_small()
    if file.name.suffix == ".ann":
        text_file = by_source.get(file.source.removesuffix(".ann") + ".txt")
        yield from _brat_votes(file, text_file, options, findings)
        return
    head = file.head(options.encoding) if file.kind() == "text" else ""
    if not is_json(head) and (layout := conll_layout(head, options)):
        lines = file.lines(options.encoding)
        yield from map(Vote, conll_documents(lines, layout, file.source, findings))
        return
    reader = AnnotatedReader(options, findings)
    length = 0
    for record in read_records(file, options, required=("text", "label", "group", "id")):
        source = source_of(record, file)
        try:
            if record.problem:
                raise BadRecord(record.problem)
            votes = reader.votes(record.fields, source, record.line)
            # Parquet stores a repeated text once, so a small file can unfold into a great deal.
            length += len(votes[0].document.text)
            limits.enforce(length, limits.FILE_BYTES, "characters", file.source)
            yield from votes
        except BadRecord as error:
            findings.append(Finding("refused", str(error), source, record.line))
        except (AttributeError, TypeError, ValueError):
            reason = "has labels in a shape that no known tool writes"
            findings.append(Finding("refused", reason, source, record.line))
    findings.extend(reader.decoder.repairs(file.source))


def _brat_votes(
    file: File, text_file: File | None, options: ReadOptions, findings: list[Finding]
) -> Iterator[Vote]:
    if text_file is None:
        raise FaultlensError(f"{file.source}: is brat, and needs its .txt file beside it.")
    try:
        text, standoff = checked(text_file.text(options.encoding)), file.text(options.encoding)
        yield Vote(brat_document(file.name.stem, text, standoff, file.source, findings))
    except BadRecord as error:
        findings.append(Finding("refused", str(error), file.source))


def _nothing_read(files: Sequence[File], findings: list[Finding]) -> FaultlensError:
    for finding in findings:
        if finding.action == "refused":
            return FaultlensError(f"No record could be read. {finding.place}: {finding.reason}.")
    return FaultlensError(f"{files[0].source}: has no records. Give a file of labelled text.")
