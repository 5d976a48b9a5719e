"""`faultlens analyze`."""

import sys
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

import faultlens
from faultlens.cli import options as o
from faultlens.cli.console import err, out
from faultlens.cli.data import Read, read_options
from faultlens.core.errors import FaultlensError

if TYPE_CHECKING:
    from faultlens.core.results import Analysis
    from faultlens.data.reports import Unreadable

_Archives = partial(Option, rich_help_panel="Archives: Parquet parts, with -o FOLDER/")


def analyze(
    files: Annotated[list[str], Argument(help="Text, PDF, DOCX, JSONL, tables or folders.")],
    ner: o.Ner = None,
    causal: o.Causal = None,
    outputs: Annotated[
        list[str] | None,
        Option(
            "-o",
            "--output",
            metavar="PATH",
            help="A .html, .xlsx, .csv, .parquet, .jsonl or .ls.json (Label Studio). Repeatable. "
            "For an archive, one FOLDER/ or s3:// URI.",
        ),
    ] = None,
    categories: Annotated[
        Path | None, Option(help="Your categories of cause; see `faultlens starter categories`.")
    ] = None,
    equipment: Annotated[
        list[str] | None, Option(metavar="LABEL", help="Rank only this label. Repeatable.")
    ] = None,
    read: Read = None,
    as_json: Annotated[bool, Option("--json", help="JSON lines, in a terminal too.")] = False,
    address: Annotated[
        str | None, _Archives(help="A Ray cluster: auto or HOST:PORT; or local, for a private one.")
    ] = None,
    resume: Annotated[bool, _Archives("--resume", help="Go on with the run in FOLDER.")] = False,
    workers: Annotated[int | None, _Archives(help="The most workers; by default all.")] = None,
    gpu: Annotated[
        bool | None, _Archives("--gpu/--no-gpu", help="By default GPUs are used if there are any.")
    ] = None,
    part_size: Annotated[
        int | None, _Archives(help="Characters of reports in a part; by default 500,000.")
    ] = None,
) -> None:
    """Find what failed in reports, and why."""
    common: dict[str, Any] = {
        "ner": ner,
        "causal": causal,
        "read": read_options(read),
        "on_unreadable": _tell_unread,
    }
    for_archive = resume or any(value is not None for value in (address, workers, gpu, part_size))
    if for_archive or any(map(_is_folder, outputs or ())):
        if not outputs or len(outputs) > 1 or categories or equipment or as_json:
            raise FaultlensError(
                "An archive's results go to one folder, as Parquet. Give one -o FOLDER/ or "
                "-o s3://BUCKET/FOLDER, and leave out --categories, --equipment and --json."
            )
        summary = faultlens.analyze_archive(
            files,
            outputs[0],
            address=address,
            resume=resume,
            workers=workers,
            gpu=gpu,
            part_size=part_size,
            **common,
        )
    else:
        summary = faultlens.report(
            files,
            outputs or (),
            categories=categories,
            equipment=equipment or (),
            on_analysis=None if outputs else partial(_show, as_json=as_json),
            **common,
        )
    err.print(str(summary), soft_wrap=True)
    if summary.unread:
        raise Exit(1)


def _is_folder(output: str) -> bool:
    return "://" in output or output.endswith("/") or Path(output).expanduser().is_dir()


def _show(analysis: "Analysis", as_json: bool) -> None:
    from faultlens.reports.outputs import json_line
    from faultlens.reports.terminal import highlighted

    if as_json or not sys.stdout.isatty():
        sys.stdout.buffer.write(json_line(analysis))
    else:
        out.print(highlighted(analysis), "")


def _tell_unread(file: "Unreadable") -> None:
    err.print(f"Not read: {file.source}: {file.reason}", style="yellow", soft_wrap=True)
