"""CoNLL: a token and its tag on each line, and an empty line after each sentence."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain

from faultlens.core.document import Document
from faultlens.data.findings import BadFile, BadRecord, Finding
from faultlens.data.formats.fields import checked
from faultlens.data.formats.offsets import tidy
from faultlens.data.formats.tags import CHINESE, TAG, TagDecoder, join_tokens
from faultlens.data.options import ReadOptions
from faultlens.data.splits import text_group

_HEADER = re.compile(r"(?i)(?:word|token|char)s?\s.*\b(?:tag|label|ner)s?\s*$")
_NO_TOKEN = re.compile(r"# |-DOCSTART-|\s+\S+$")
_POSITIONED = re.compile(r"(.+?)\d+")


@dataclass(frozen=True, slots=True)
class Layout:
    separator: str | None
    token_column: int
    tag_column: int
    """Counted from the end, so that a token can be a space."""
    width: int
    by_character: bool
    positioned: bool
    """Each token is a character followed by its position in a word, as in the Weibo corpus."""


def conll_layout(head: str, options: ReadOptions) -> Layout | None:
    """The columns of a file that starts with `head`, or `None` if it is not CoNLL."""
    lines = [line for line in re.split("[\r\n]+", head) if line.strip()][:2000]
    lines = [line for line in lines if not _NO_TOKEN.match(line)] or lines
    separator = "\t" if 2 * sum("\t" in line.strip() for line in lines) > len(lines) else None
    rows = [_cells(line, separator) for line in lines]
    widths = [len(row) for row in rows]
    width = max(set(widths), key=widths.count, default=0)
    columns = list(zip(*(row for row in rows if len(row) == width), strict=True))
    tagged = [at for at in range(1, width) if _holds_tags(columns[at], len(rows))]
    if not tagged:
        return None
    numbered = tagged[0] > 1 and all(cell.isdigit() for cell in columns[0])
    token_column = _column("text", options.text, width, int(numbered))
    tokens = columns[token_column]
    return Layout(
        separator,
        token_column,
        _column("label", options.label, width, tagged[-1]) - width,
        width,
        by_character=len(tokens) > 5 and all(len(token) == 1 for token in tokens),
        positioned=all(map(_POSITIONED.fullmatch, tokens)) and bool(CHINESE.search(head)),
    )


def _cells(line: str, separator: str | None) -> list[str]:
    return line.rstrip().split(separator) if separator and separator in line else line.split()


def _holds_tags(column: tuple[str, ...], rows: int) -> bool:
    """Types with no prefix, as in IO, pass for tags only among a majority of `O`."""
    tags = sum(1 for cell in column if TAG.fullmatch(cell.strip()))
    return tags >= 0.7 * rows or column.count("O") > 0.5 * rows


def _column(role: str, chosen: str | None, width: int, default: int) -> int:
    if chosen is None:
        return default
    if chosen not in map(str, range(1, width + 1)):
        raise BadFile(f"is CoNLL, so --read {role}={chosen} must be from 1 to {width}.")
    return int(chosen) - 1


def conll_documents(
    lines: Iterable[str], layout: Layout, source: str, findings: list[Finding]
) -> Iterator[Document]:
    """The sentences after a `-DOCSTART-` are a group, named by a hash of their text."""
    decoder = TagDecoder()
    reports: list[list[Document]] = [[]]
    for line, rows in _sentences(lines, layout):
        if not rows:
            reports.append([])
            continue
        try:
            tokens, tags = _tokens_and_tags(rows, layout)
            text, starts = join_tokens(tokens, layout.by_character)
            spans = decoder.spans(tokens, starts, tags, line)
            entities = tidy(checked(text), spans, source, line, findings)
            reports[-1].append(Document("", text, entities=entities, source=source, line=line))
        except BadRecord as error:
            findings.append(Finding("refused", str(error), source, line))
    findings.extend(decoder.repairs(source))
    # A lone marker opens a file, not a report.
    marked = sum(map(bool, reports)) > 1
    for report in reports:
        group = text_group("".join(sentence.text for sentence in report)) if marked else None
        yield from (replace(sentence, group=group) for sentence in report) if group else report


def _sentences(lines: Iterable[str], layout: Layout) -> Iterator[tuple[int, list[str]]]:
    """Each sentence's first line number and rows. Where a report starts there are no rows."""
    rows: list[str] = []
    for number, line in enumerate(chain(lines, ["\n"]), 1):
        if number == 1 and _HEADER.match(line):
            continue
        opens_report = line[0] in "-#" and line.startswith(("-DOCSTART-", "# newdoc"))
        if opens_report or line.isspace():
            if rows:
                yield number - len(rows), rows
            if opens_report:
                yield number, []
            rows = []
        elif rows or line[0] != "#" or _is_row(_cells(line, layout.separator), layout):
            rows.append(line)


def _is_row(cells: list[str], layout: Layout) -> bool:
    """`#` opens a comment only before a sentence, and only where no tag follows it."""
    return len(cells) == layout.width and TAG.fullmatch(cells[layout.tag_column]) is not None


def _tokens_and_tags(lines: list[str], layout: Layout) -> tuple[list[str], list[str]]:
    tokens, tags = [], []
    for line in lines:
        cells = line.split()
        if len(cells) != layout.width:
            cells = _uneven_cells(line, layout)
        tokens.append(cells[layout.token_column])
        tags.append(cells[layout.tag_column])
    if layout.positioned:
        tokens = [match[1] if (match := _POSITIONED.fullmatch(t)) else t for t in tokens]
    return tokens, tags


def _uneven_cells(line: str, layout: Layout) -> list[str]:
    """A row whose token is a space, or has one inside."""
    cells = _cells(line, layout.separator)
    if len(cells) == layout.width:
        return [cell.strip() or cell[:1] for cell in cells]
    if line[0].isspace() and len(cells) == layout.width - 1:
        return [line[0], *cells]
    cells = line.strip().rsplit(maxsplit=layout.width - 1)
    if len(cells) != layout.width or not TAG.fullmatch(cells[layout.tag_column]):
        raise BadRecord("has a token with no tag")
    return cells
