"""`faultlens evaluate`."""

from typing import Annotated

from typer import Option

import faultlens
from faultlens.cli import options as o
from faultlens.cli.console import Json, out, print_json
from faultlens.cli.data import Read, read_options


def evaluate(
    ref: o.Ref,
    data: o.Data,
    worst: Annotated[int, Option(help="How many of the worst errors to show.")] = 10,
    read: Read = None,
    as_json: Json = False,
) -> None:
    """Score a model on labelled data, and show its worst errors."""
    from faultlens.reports.scores import evaluation_tables

    evaluation = faultlens.evaluate(ref, data, worst=worst, read=read_options(read))
    if as_json:
        print_json(evaluation.model_dump(mode="json", exclude_none=True))
    else:
        out.print(evaluation_tables(evaluation))
