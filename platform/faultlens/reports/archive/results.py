"""A part's result: a Parquet file whose footer says which reports it holds."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from pyarrow import parquet
from pydantic import BaseModel

from faultlens.analysis.analyzer import Analyzer
from faultlens.core.errors import FaultlensError
from faultlens.core.results import Analysis
from faultlens.data.coverage import Stretch
from faultlens.data.parts import Part
from faultlens.data.reports import Unreadable
from faultlens.reports.job import Summary
from faultlens.reports.rows import parquet_bytes

KEPT = "What is written is kept. Once that is put right, repeat the command with --resume."
_KEY = b"faultlens"
_HARMLESS = "The pump failed due to wear."


class Receipt(BaseModel):
    stretches: list[Stretch]
    summary: Summary

    @property
    def name(self) -> str:
        """Names sort as the reports do, and a part that is made twice gets the same one."""
        first = self.stretches[0]
        return f"part-{first.file:08}-{first.start:010}.parquet"

    @classmethod
    def read(cls, file: IO[bytes]) -> "Receipt | None":
        """`None` if the file is cut short, or is not a part."""
        try:
            return cls.model_validate_json(parquet.read_metadata(file).metadata[_KEY])
        except (KeyError, TypeError, ValueError):
            return None


@dataclass(frozen=True)
class Result:
    receipt: Receipt
    content: bytes


@contextmanager
def discreetly(doing: str) -> Iterator[None]:
    """An unforeseen error's message can quote a report, so only its kind and place are told."""
    try:
        yield
    except FaultlensError:
        raise
    except Exception as error:
        raise FaultlensError(f"{doing} failed with {_described(error)}. {KEPT}") from None


@discreetly("Analysis")
def analyze_part(analyzer: Analyzer, part: Part) -> Result:
    summary = Summary(unread=list(part.unread))
    try:
        analyses = list(analyzer.stream(part.documents))
    except Exception:
        analyses = list(_one_by_one(analyzer, part, summary.unread))
    for analysis in analyses:
        summary.add(analysis)
    receipt = Receipt(stretches=part.stretches, summary=summary)
    footer = {_KEY: receipt.model_dump_json().encode()}
    return Result(receipt, parquet_bytes(analyses, summary.unread, footer))


def _one_by_one(analyzer: Analyzer, part: Part, unread: list[Unreadable]) -> Iterator[Analysis]:
    for document in part.documents:
        try:
            yield from analyzer.stream([document])
        except Exception as error:
            # If this fails too, the fault is the worker's, and no report should be given up.
            analyzer(_HARMLESS)
            place = ":".join(str(at) for at in (document.source, document.line) if at)
            unread.append(Unreadable(place, f"could not be analysed ({_described(error)})"))


def _described(error: Exception) -> str:
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {Path(frame.filename).name}:{frame.lineno}"
