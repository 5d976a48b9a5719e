"""A row for each sentence, as CSV or Parquet, written as the analyses arrive."""

import csv
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
from pyarrow import parquet

from faultlens.core.results import Analysis, Sentence
from faultlens.data.reports import Unreadable
from faultlens.reports.job import Job

Add = Callable[[Analysis], None]
Row = dict[str, Any]

_PASSAGE = [("start", pa.int64()), ("end", pa.int64()), ("text", pa.string())]
_ENTITIES = pa.list_(
    pa.struct([*_PASSAGE, ("label", pa.string()), ("score", pa.float64()), ("name", pa.string())])
)
_PART = pa.struct([*_PASSAGE, ("entities", _ENTITIES)])
_CAUSE = pa.struct(
    {
        "status": pa.string(),
        "hypothetical": pa.bool_(),
        "cue": pa.struct(_PASSAGE),
        "cause": _PART,
        "effect": _PART,
    }
)
_SCHEMA = pa.schema(
    [
        *((name, pa.string()) for name in ("id", "source", "section")),
        ("page", pa.int64()),
        *_PASSAGE,
        ("decision", pa.string()),
        ("probability", pa.float64()),
        ("reason", pa.string()),
        ("entities", _ENTITIES),
        ("causes", pa.list_(_CAUSE)),
        *((name, pa.string()) for name in ("models", "notices", "warnings")),
    ]
)
_ROW_GROUP = 10_000
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


@contextmanager
def parquet_writer(path: Path, job: Job) -> Iterator[Add]:
    waiting: list[Row] = []

    def add(analysis: Analysis) -> None:
        waiting.extend(_row(analysis, sentence) for sentence in analysis.sentences)
        if len(waiting) >= _ROW_GROUP:
            writer.write_table(pa.Table.from_pylist(waiting, _SCHEMA))
            waiting.clear()

    with parquet.ParquetWriter(path, _SCHEMA) as writer:
        yield add
        writer.write_table(pa.Table.from_pylist([*waiting, *_unread(job.summary.unread)], _SCHEMA))


def parquet_bytes(
    analyses: Iterable[Analysis], unread: Iterable[Unreadable], footer: Mapping[bytes, bytes]
) -> bytes:
    rows = [_row(analysis, sentence) for analysis in analyses for sentence in analysis.sentences]
    sink = pa.BufferOutputStream()
    with parquet.ParquetWriter(sink, _SCHEMA) as writer:
        writer.write_table(pa.Table.from_pylist([*rows, *_unread(unread)], _SCHEMA))
        writer.add_key_value_metadata(footer)
    return sink.getvalue().to_pybytes()


@contextmanager
def csv_writer(path: Path, job: Job) -> Iterator[Add]:
    def write(rows: Iterable[Row]) -> None:
        writer.writerows({name: _inert(cell) for name, cell in row.items()} for row in rows)

    # Excel needs the byte-order mark to read UTF-8.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, _SCHEMA.names)
        writer.writeheader()
        yield lambda analysis: write(_row(analysis, s) | _in_words(s) for s in analysis.sentences)
        write(_unread(job.summary.unread))


def _row(analysis: Analysis, sentence: Sentence) -> Row:
    return {
        "id": analysis.id,
        "source": analysis.source,
        **sentence.model_dump(exclude={"causal"}),
        **(sentence.causal.model_dump() if sentence.causal else {}),
        "models": str(analysis.models),
        "notices": " ".join(analysis.notices),
        "warnings": " ".join(analysis.warnings),
    }


def _in_words(sentence: Sentence) -> Row:
    return {
        "entities": "; ".join(map(str, sentence.entities or ())),
        "causes": "; ".join(map(str, sentence.causes)),
    }


def _unread(files: Iterable[Unreadable]) -> list[Row]:
    return [{"source": f.source, "warnings": f"Not read: {f.reason}"} for f in files]


def _inert(cell: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA_STARTS) else cell
