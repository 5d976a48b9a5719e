"""Analyses written to several files at once, each in the format that its extension names."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path

from faultlens.analysis.ranking import Ranking
from faultlens.core.errors import FaultlensError
from faultlens.core.results import Analysis
from faultlens.data.output import replacing
from faultlens.reports import label_studio
from faultlens.reports.findings import write_findings
from faultlens.reports.job import Job
from faultlens.reports.rows import Add, csv_writer, parquet_writer
from faultlens.reports.workbook import write_workbook


def json_line(analysis: Analysis) -> bytes:
    return analysis.model_dump_json().encode() + b"\n"


@contextmanager
def _jsonl_writer(path: Path, job: Job) -> Iterator[Add]:
    with path.open("wb") as file:
        yield lambda analysis: file.writelines([json_line(analysis)])


_STREAMED = {
    **dict.fromkeys((".jsonl", ".json", ".ndjson"), _jsonl_writer),
    ".csv": csv_writer,
    ".parquet": parquet_writer,
    label_studio.SUFFIX: label_studio.task_writer,
}
_RANKED = {".html": write_findings, ".htm": write_findings, ".xlsx": write_workbook}


def _extension(output: Path) -> str:
    is_tasks = output.name.lower().endswith(label_studio.SUFFIX)
    return label_studio.SUFFIX if is_tasks else output.suffix.lower()


def format_of(output: Path) -> str | None:
    return _extension(output) if _extension(output) in _STREAMED | _RANKED else None


def check_formats(outputs: Sequence[Path]) -> None:
    for output in outputs:
        if not format_of(output):
            raise FaultlensError(
                f"-o {output}: the extension chooses the format. "
                "End the name in .html, .xlsx, .csv, .parquet or .jsonl, "
                "or in .ls.json for Label Studio, or in / for a folder of Parquet parts."
            )


def write_outputs(
    analyses: Iterable[Analysis],
    outputs: Sequence[Path],
    inputs: Sequence[str | Path],
    job: Job,
    rank: Callable[[Sequence[Analysis]], Ranking],
) -> None:
    """No file is replaced until all are whole. Only a ranking keeps the analyses in memory."""
    with ExitStack() as files, ExitStack() as writers:
        drafts = [(_extension(o), files.enter_context(replacing(o, inputs))) for o in outputs]
        ranked = [(_RANKED[suffix], path) for suffix, path in drafts if suffix in _RANKED]
        adders = [
            writers.enter_context(_STREAMED[suffix](path, job))
            for suffix, path in drafts
            if suffix in _STREAMED
        ]
        kept = []
        for analysis in analyses:
            for add in adders:
                add(analysis)
            if ranked:
                kept.append(analysis)
        ranking = rank(kept)
        for write, path in ranked:
            write(path, job, ranking)
