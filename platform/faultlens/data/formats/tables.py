"""Rows under a header, from delimited text or a workbook's sheet."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import NamedTuple, get_args

from faultlens.data.formats.fields import Record, Role, names_for, no_column
from faultlens.data.options import ReadOptions

_TITLE_ROWS = 30


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def width(self) -> int:
        return sum(1 for cell in self.cells if cell.strip())


def table_records(
    rows: Iterable[Row | Record], options: ReadOptions, sheet: str | None = None
) -> Iterator[Record]:
    """Titles above the header, empty rows and repeats of the header are passed over."""
    filled = (row for row in rows if isinstance(row, Record) or row.width)
    top = list(islice(filled, _TITLE_ROWS))
    candidates = [row for row in top if isinstance(row, Row)]
    header = _header(candidates, options) if candidates else Row(0, [])
    titles = [cell.strip() for cell in header.cells]
    # Two columns of one name both stay, so that neither is chosen in silence.
    names = [name + " " * at if name in titles[:at] else name for at, name in enumerate(titles)]
    for row in chain(top, filled):
        if row.line <= header.line:
            continue
        if isinstance(row, Record):
            yield row
        elif any(cell.strip() for cell in row.cells[len(names) :]):
            yield Record({}, row.line, problem="has more cells than the header; quote its text")
        elif [cell.strip() for cell in row.cells] != titles:
            yield Record(
                dict(zip(names, chain(row.cells, repeat("")), strict=False)), row.line, sheet
            )


def _header(rows: list[Row], options: ReadOptions) -> Row:
    """Of the first rows to name a text column, as a title may, the one that names most else."""

    def claim(row: Row) -> tuple[int, bool]:
        roles = sum(bool(names_for(role, _names(row), options)) for role in get_args(Role))
        return roles, row.width > 1

    if named := [row for row in rows if names_for("text", _names(row), options)]:
        return max((row for row in named if row.line <= named[0].line + 5), key=claim)
    raise no_column("text", max(rows, key=lambda row: row.width).cells, options)


def _names(row: Row) -> list[str]:
    """The cells that could be names: `The label was in the wrong context.` is data."""
    short = [cell for cell in row.cells if len(cell) <= 60]
    return [cell for cell in short if not cell.endswith((".", "。")) or len(cell.split()) <= 2]
