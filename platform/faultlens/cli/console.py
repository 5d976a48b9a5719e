"""Where commands print: results to stdout, everything else to stderr."""

import json
from typing import Annotated, Any

import typer
from rich.console import Console

# Users' text is printed as it is, never read as markup or emoji codes.
out = Console(markup=False, emoji=False, highlight=False)
err = Console(markup=False, emoji=False, highlight=False, stderr=True)

Json = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def print_json(value: Any) -> None:
    print(json.dumps(value, ensure_ascii=False))
