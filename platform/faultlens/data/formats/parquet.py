"""Parquet, with the class names that Hugging Face keeps in its metadata."""

import json
from collections.abc import Iterator
from typing import Any

from pyarrow.parquet import ParquetFile

from faultlens.data import limits
from faultlens.data.files import File
from faultlens.data.formats.fields import Record


def parquet_records(file: File) -> Iterator[Record]:
    with file.open() as stream:
        parquet = ParquetFile(stream)
        for group in map(parquet.metadata.row_group, range(parquet.num_row_groups)):
            size = group.total_byte_size
            limits.enforce(size, limits.ARCHIVE_BYTES, "bytes a row group", file.source)
        names = _class_names(parquet.schema_arrow.metadata or {})
        batches = parquet.iter_batches(batch_size=64, use_threads=False)
        for position, row in enumerate((row for rows in batches for row in rows.to_pylist()), 1):
            named = {key: _named(row[key], names[key]) for key in names.keys() & row}
            yield Record(row | named, position)


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, list[str]]:
    features = json.loads(metadata.get(b"huggingface", "{}")).get("info", {}).get("features", {})
    names = {}
    for column, feature in features.items():
        inner = feature[0] if isinstance(feature, list) else feature.get("feature", feature)
        if isinstance(inner.get("names"), list):
            names[column] = inner["names"]
    return names


def _named(value: Any, names: list[str]) -> Any:
    """Hugging Face marks what is unlabelled with -1."""
    if isinstance(value, list):
        return None if -1 in value else [names[number] for number in value]
    return None if value in (None, -1) else names[value]
