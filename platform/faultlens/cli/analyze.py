"""`faultlens analyze`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import faultlens
from faultlens.cli import options as o
from faultlens.cli.console import err, out
from faultlens.cli.data import Read, read_options

if TYPE_CHECKING:
    from faultlens.core.results import Analysis


def analyze(
    files: Annotated[list[str], Argument(help="Text, PDF, DOCX, JSONL, tables or folders.")],
    ner: o.Ner = None,
    causal: o.Causal = None,
    outputs: Annotated[
        list[Path] | None,
        Option(
            "-o",
            "--output",
            help="A .html, .xlsx, .csv, .parquet, .jsonl or .ls.json (Label Studio). Repeatable.",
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
) -> None:
    """Find what failed in reports, and why."""
    from faultlens.reports.outputs import json_line
    from faultlens.reports.terminal import highlighted

    def show(analysis: "Analysis") -> None:
        if as_json or not sys.stdout.isatty():
            sys.stdout.buffer.write(json_line(analysis))
        else:
            out.print(highlighted(analysis), "")

    summary = faultlens.report(
        files,
        outputs or (),
        ner=ner,
        causal=causal,
        categories=categories,
        equipment=equipment or (),
        read=read_options(read),
        on_analysis=None if outputs else show,
        on_unreadable=lambda file: err.print(
            f"Not read: {file.source}: {file.reason}", style="yellow", soft_wrap=True
        ),
    )
    err.print(str(summary), soft_wrap=True)
    if summary.unread:
        raise Exit(1)
