"""`faultlens starter`."""

import sys
from typing import Annotated, Literal

from typer import Argument


def starter(table: Annotated[Literal["glossary", "categories"], Argument()]) -> None:
    """Print the built-in glossary, or the categories of cause, as CSV to edit."""
    from faultlens.data import terms

    # Without the byte-order mark, Excel garbles the Chinese terms.
    sys.stdout.buffer.write(terms.starter(table).read_text("utf-8").encode("utf-8-sig"))
