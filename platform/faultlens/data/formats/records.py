"""The records of a file in any format that has named fields."""

from collections.abc import Iterable, Iterator

from faultlens.core.errors import FaultlensError
from faultlens.data.files import File
from faultlens.data.formats import label_studio
from faultlens.data.formats.delimited import delimited_rows
from faultlens.data.formats.fields import Record, Role, names_for, no_column
from faultlens.data.formats.json_records import is_json, json_records
from faultlens.data.formats.tables import table_records
from faultlens.data.options import ReadOptions


def read_records(file: File, options: ReadOptions, required: Iterable[Role]) -> Iterator[Record]:
    """Fails at the end if no record had a text, or a `required` field that an option names."""
    unseen = {role for role in required if role == "text" or getattr(options, role)}
    names: dict[str, None] = {}
    for record in _records(file, options):
        if unseen:
            names |= dict.fromkeys(label_studio.field_names(record.fields))
            unseen = {role for role in unseen if not names_for(role, names, options)}
        yield record
    if unseen and names:
        raise no_column(max(unseen), names, options)


def _records(file: File, options: ReadOptions) -> Iterator[Record]:
    match file.kind():
        case "text":
            head = file.head(options.encoding)
            if is_json(head) or file.name.suffix.lower() in (".json", ".jsonl", ".ndjson"):
                return json_records(file, head, options.encoding)
            return table_records(delimited_rows(file, head, options), options)
        case "workbook":
            from faultlens.data.formats.workbook import workbook_records

            return workbook_records(file, options)
        case "parquet":
            from faultlens.data.formats.parquet import parquet_records

            return parquet_records(file)
        case "zip":
            raise FaultlensError(f"{file.source}: is an archive inside an archive. Unpack it.")
        case kind:
            raise FaultlensError(
                f"{file.source}: is a {kind.upper()} file, which holds no labels. "
                "Give it to `faultlens analyze`."
            )


def source_of(record: Record, file: File) -> str:
    return f"{file.source}#{record.sheet}" if record.sheet else file.source
