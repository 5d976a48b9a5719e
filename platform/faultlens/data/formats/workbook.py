"""Excel and OpenDocument workbooks: every sheet."""

import re
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineWorkbook, MergedCellsNotSupported

from faultlens.data import limits
from faultlens.data.files import File
from faultlens.data.findings import BadFile
from faultlens.data.formats.fields import Record, as_text
from faultlens.data.formats.tables import Row, table_records
from faultlens.data.options import ReadOptions


def workbook_records(file: File, options: ReadOptions) -> Iterator[Record]:
    """A sheet with no text column, such as a cover, is one refused record, unless all are so."""
    file.require_small()
    _limit_cells(file)
    with file.open() as stream:
        workbook = CalamineWorkbook.from_filelike(stream)
    failures = []
    found = False
    for name in workbook.sheet_names:
        rows = _rows(workbook, name)
        try:
            for record in table_records(rows, options, name):
                found = True
                yield record
        except BadFile as error:
            failures.append((name, error))
    for name, failure in failures:
        if not found:
            raise failure
        yield Record({}, 1, name, problem=f"the sheet {failure}".rstrip("."))


def _rows(workbook: CalamineWorkbook, name: str) -> Iterator[Row]:
    """A cell merged down several rows, such as a report's number, belongs to each."""
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        merged = sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:
        sheet, merged = workbook.get_sheet_by_name(name, load_merged_cells=False), []
    grid = sheet.to_python(skip_empty_area=False)
    for (top, column), (bottom, _) in merged:
        for row in grid[top + 1 : bottom + 1]:
            row[column : column + 1] = grid[top][column : column + 1]
    return (Row(number, [as_text(cell) for cell in row]) for number, row in enumerate(grid, 1))


def _limit_cells(file: File) -> None:
    """A sheet is loaded as a full grid, so one cell in its far corner would take all memory."""
    with file.open() as stream:
        if not zipfile.is_zipfile(stream):
            return
        archive = zipfile.ZipFile(stream)
        for part in (name for name in archive.namelist() if name.startswith("xl/worksheets/")):
            rows, columns = 0, b""
            for cell in re.finditer(
                rb""" r=["']([A-Z]+)(\d+)["'][^<>/]{0,200}>""", archive.read(part)
            ):
                columns = max(columns, cell[1], key=lambda letters: (len(letters), letters))
                rows = max(rows, int(cell[2]))
            width = sum((letter - 64) * 26**at for at, letter in enumerate(reversed(columns)))
            limits.enforce(rows * width, limits.SHEET_CELLS, "cells a sheet", file.source)
