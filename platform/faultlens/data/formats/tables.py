"""Rows under a header, from CSV or a workbook's sheet."""

import csv
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, pairwise

from faultlens.data import limits
from faultlens.data.files import File
from faultlens.data.findings import BadFile
from faultlens.data.formats.fields import Record, names_for, no_column
from faultlens.data.options import ReadOptions

Row = tuple[int, Sequence[str]]

_SEPARATORS = ",;\t|"
_TITLE_ROWS = 30


def has_header(head: str, options: ReadOptions) -> bool:
    """Whether text opens like a table: names, one of them a text column's, over rows as wide."""
    lines = [line for line in head.splitlines() if line.strip()]
    for separator in options.separator or _SEPARATORS:
        for header, row in pairwise(line.split(separator) for line in lines[:5]):
            brief = len(header) > 1 and all(len(name.split()) <= 3 for name in header)
            if brief and len(row) >= len(header) and names_for("text", header, options):
                return True
    return False


def csv_rows(file: File, head: str, options: ReadOptions) -> Iterator[Row]:
    import clevercsv

    dialect = clevercsv.Detector().detect(
        head[:8000], delimiters=list(_SEPARATORS), method="consistency"
    )
    separator = options.separator or (dialect and dialect.delimiter) or ","
    # Programs write TSV with no quoting, so there a sentence can open with a bare quotation mark.
    unquoted = separator == "\t" and dialect is not None and dialect.quotechar != '"'
    csv.field_size_limit(limits.LINE_CHARACTERS)
    reader = csv.reader(
        file.lines(options.encoding),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        skipinitialspace=True,
        strict=True,
    )
    line = 1
    try:
        for cells in reader:
            yield line, cells
            line = reader.line_num + 1
    except csv.Error:
        raise BadFile(
            f"line {line} has a quotation mark out of place, so the rows from there on cannot be "
            "told apart. Quote the whole cell, and double the marks inside it."
        ) from None


def table_records(
    rows: Iterable[Row], options: ReadOptions, sheet: str | None = None
) -> Iterator[Record]:
    filled = (row for row in rows if _width(row))
    top = list(islice(filled, _TITLE_ROWS))
    if not top:
        return
    start = _header_position(top, options)
    header = [name.strip() for name in top[start][1]]
    while not header[-1]:
        header.pop()
    names = [name if name not in header[:at] else name + " " * at for at, name in enumerate(header)]
    for line, cells in chain(top[start + 1 :], filled):
        if [cell.strip() for cell in cells[: len(header)]] == header:
            continue
        if sheet is None and any(cell.strip() for cell in cells[len(top[start][1]) :]):
            yield Record({}, line, problem="has more cells than the header; quote its text")
        else:
            yield Record(
                dict(zip(names, chain(cells, [""] * len(names)), strict=False)), line, sheet
            )


def _header_position(top: list[Row], options: ReadOptions) -> int:
    """The first row that names a text column, passing over a title that happens to."""
    named = [at for at, (_, cells) in enumerate(top) if names_for("text", _short(cells), options)]
    if not named:
        raise no_column("text", max(top, key=_width)[1], options)
    return next((at for at in named if _width(top[at]) > 1), named[0])


def _short(cells: Sequence[str]) -> list[str]:
    """The cells that could be names. A row with a bare number in it is data."""
    return [] if any(map(str.isdecimal, cells)) else [cell for cell in cells if len(cell) <= 60]


def _width(row: Row) -> int:
    return sum(1 for cell in row[1] if cell.strip())
