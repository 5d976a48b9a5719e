"""`faultlens runs`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.table import Column, Table

import faultlens
from faultlens.cli.console import Json, out, print_json

app = typer.Typer(help="See the runs of train and tune, and their reports.", no_args_is_help=True)


@app.command("list")
def list_runs(as_json: Json = False) -> None:
    """List every run, finished or not."""
    runs = faultlens.list_runs()
    if as_json:
        print_json({"runs": [run.model_dump(mode="json") for run in runs]})
    elif not runs:
        out.print("There are no runs yet. Make one with `faultlens tune`.")
    else:
        table = Table(Column("Run", no_wrap=True), "Preset", "Trials", "Dev F1", "Model", box=None)
        for run in runs:
            score = "" if run.dev_f1 is None else f"{run.dev_f1:.4f}"
            table.add_row(run.id, run.preset, str(run.trials), score, run.ref)
        out.print(table)


@app.command()
def report(
    run: Annotated[str | None, typer.Argument(help="By default the latest.")] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The HTML file to write.")] = Path(
        "report.html"
    ),
) -> None:
    """Write a run's leaderboard and charts as one offline page."""
    out.print(f"Wrote {output}, the report of {faultlens.report_run(run, output=output).id}.")
