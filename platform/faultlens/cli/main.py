"""The `faultlens` command."""

import signal
import sys
from io import TextIOWrapper

import typer

from faultlens.cli import analyze, data, evaluation, models, runs, serving, starters, training
from faultlens.cli.console import err
from faultlens.core.errors import FaultlensError

app = typer.Typer(
    help="Find what failed, and why, in industrial safety reports.",
    no_args_is_help=True,
    add_completion=False,
    # A rich traceback would print local variables, and with them the text of reports.
    pretty_exceptions_enable=False,
)
for command in (
    serving.demo,
    training.train,
    training.tune,
    training.compress,
    evaluation.evaluate,
    evaluation.compare,
    analyze.analyze,
    serving.serve,
    starters.starter,
):
    app.command()(command)
app.add_typer(data.app, name="data")
app.add_typer(models.app, name="models")
app.add_typer(runs.app, name="runs")


def main() -> None:
    # A service manager's request to stop is cleaned up after as Ctrl-C is.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Redirected output is a data file, and must not depend on the locale.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="faultlens")
    except FaultlensError as error:
        err.print(f"Error: {error}", style="red", soft_wrap=True)
        sys.exit(2)
