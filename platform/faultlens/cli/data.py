"""`faultlens data`, and the `--read` option of every command that reads files."""

from typing import Annotated

import typer

from faultlens.core.errors import FaultlensError
from faultlens.data.options import ReadOptions

app = typer.Typer(help="Fetch, check and convert labelled data.", no_args_is_help=True)

Read = Annotated[
    list[str] | None,
    typer.Option(
        "--read",
        metavar="KEY=VALUE",
        help=f"Say how to read an ambiguous file. Keys: {', '.join(ReadOptions.model_fields)}.",
    ),
]


def read_options(pairs: list[str] | None) -> ReadOptions:
    for pair in pairs or ():
        if "=" not in pair:
            raise FaultlensError(f"--read {pair}: write key=value, as in --read text=Narrative.")
    return ReadOptions.parse(dict(pair.split("=", 1) for pair in pairs or ()), "--read")
