"""The rows of CSV, TSV and their like."""

import csv
import re
from collections.abc import Iterator

from faultlens.data import limits
from faultlens.data.files import File
from faultlens.data.findings import BadFile
from faultlens.data.formats.fields import Record, names_for
from faultlens.data.formats.tables import Row
from faultlens.data.options import ReadOptions

_SEPARATORS = ",;\t|"
_STRAY_QUOTE = "has a quotation mark out of place; quote the whole cell and double the marks in it"


def has_header(head: str, options: ReadOptions) -> bool:
    """Whether text opens like a table: a text column among short names, over rows as wide."""
    lines = [line for line in re.sub(r'"[^"]*"', "cell", head).splitlines() if line.strip()][:30]
    for separator in options.separator or _SEPARATORS:
        rows = [line.split(separator) for line in lines]
        for at, header in enumerate(rows[:-1][:5]):
            named = len(header) > 1 and all(len(name.split()) <= 3 for name in header)
            even = all(len(row) == len(header) for row in rows[at + 1 : -1] or rows[-1:])
            if named and even and names_for("text", header, options):
                return True
    return False


def delimited_rows(file: File, head: str, options: ReadOptions) -> Iterator[Row | Record]:
    """Each row, or a refused record for lines that are wrongly quoted."""
    import clevercsv

    sample = head[:8000].replace("\0", " ")
    dialect = clevercsv.Detector().detect(sample, list(_SEPARATORS), method="consistency")
    separator = options.separator or (dialect and dialect.delimiter) or ","
    # Programs often write TSV with no quoting, and then a quotation mark is only text.
    unquoted = separator == "\t" and '"' in sample and not (dialect and dialect.quotechar == '"')
    csv.field_size_limit(limits.LINE_CHARACTERS)
    reader = csv.reader(
        file.lines(options.encoding),
        delimiter=separator,
        quoting=csv.QUOTE_NONE if unquoted else csv.QUOTE_MINIMAL,
        # Elsewhere a cell's leading space is text, which its spans' offsets count.
        skipinitialspace=f"{separator} " in sample.lstrip().partition("\n")[0],
        strict=True,
    )
    while True:
        line = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise BadFile(f"line {line} opens a quotation that never ends. Close it.") from None
            cells = None
        ran_on = reader.line_num > line
        if cells is None or (ran_on and separator == "\t" and any("\t" in c for c in cells)):
            extent = f" (lines to {reader.line_num} are lost with it)" if ran_on else ""
            yield Record({}, line, problem=_STRAY_QUOTE + extent)
        else:
            yield Row(line, cells)
