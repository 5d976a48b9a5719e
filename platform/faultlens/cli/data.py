"""`faultlens data`, and the `--read` option of every command that reads files."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from faultlens.cli.console import Json, err, out, print_json
from faultlens.core.errors import FaultlensError
from faultlens.data.corpora import CORPORA
from faultlens.data.findings import by_kind

if TYPE_CHECKING:
    from faultlens.data.options import ReadOptions
    from faultlens.data.overview import Overview

_SHOWN = 10
# Asking `ReadOptions` would import pydantic, which takes as long as all the rest of --help.
READ_KEYS = (
    "text, label, group, id, causal, tag_names, label_depth, offsets, empty, encoding, separator, "
    "dev_share"
)

app = typer.Typer(help="Fetch, check and convert labelled data.", no_args_is_help=True)

Data = Annotated[
    str, typer.Argument(help="A file, a folder, a URI, a corpus or sample. Add :test for a split.")
]
Read = Annotated[
    list[str] | None,
    typer.Option(
        "--read",
        metavar="KEY=VALUE",
        help=f"Say how to read an ambiguous file. Keys: {READ_KEYS}.",
    ),
]


def read_options(pairs: list[str] | None) -> "ReadOptions":
    from faultlens.data.options import ReadOptions

    for pair in pairs or ():
        if "=" not in pair:
            raise FaultlensError(f"--read {pair}: write key=value, as in --read text=Narrative.")
    return ReadOptions.parse(dict(pair.split("=", 1) for pair in pairs or ()), "--read")


@app.command()
def fetch(
    name: Annotated[str, typer.Argument(help=f"One of: {', '.join(CORPORA)}.")],
    as_json: Json = False,
) -> None:
    """Download a public corpus, check its hashes, and show its credit and licence."""
    from faultlens.api import data as api

    fetched = api.fetch(name)
    if as_json:
        print_json(asdict(fetched))
        return
    credit = (f"{name}: {fetched.credit}", f"Licence: {fetched.licence}", fetched.upstream)
    out.print(*credit, *fetched.files, sep="\n", soft_wrap=True)


@app.command()
def check(data: Data, read: Read = None, as_json: Json = False) -> None:
    """Show what is read from labelled data, and each record that is repaired or refused."""
    from faultlens.api import data as api

    overview = api.check(data, read_options(read))
    if as_json:
        print_json(overview.model_dump())
    else:
        out.print("\n".join(_describe(overview)), soft_wrap=True)


@app.command()
def convert(
    data: Data,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write this file, not stdout.")
    ] = None,
    to: Annotated[
        str | None, typer.Option(help="jsonl, conll or parquet. Default: by the output's suffix.")
    ] = None,
    scheme: Annotated[
        str | None, typer.Option(help="CoNLL's tags: bio (default), bioes, bilou or bmes.")
    ] = None,
    read: Read = None,
) -> None:
    """Write labelled data as canonical JSONL, CoNLL or Parquet."""
    from faultlens.api import data as api

    tell = partial(err.print, soft_wrap=True)
    count = api.convert(data, output, to, scheme, read_options(read), tell)
    if output:
        tell(f"Wrote {output}. Records read: {count:,}.")


def _describe(overview: "Overview") -> Iterator[str]:
    lengths = overview.lengths
    yield overview.source
    yield f"Records: {overview.records:,}; groups: {overview.groups:,}"
    yield f"Language: {overview.language}"
    yield f"Characters: {lengths.shortest:,} to {lengths.longest:,}, median {lengths.median:,}"
    counted = {"Splits": overview.splits, "Classes": overview.labels, "Entities": overview.entities}
    for title, counts in counted.items():
        if counts:
            yield f"{title}: " + ", ".join(f"{name} ({count:,})" for name, count in counts.items())
    if overview.entities:
        yield f"Records with no entity: {overview.without_entities:,}"
    yield (
        f"Duplicates: {overview.duplicates:,}; contradictory: {overview.contradictions:,}; "
        f"shared between splits: {overview.shared:,}"
    )
    for (action, reason), found in by_kind(overview.findings).items():
        shown = found[:_SHOWN] if action in ("note", "left out") else found
        yield f"\n{action.capitalize()} ({len(found):,}): {reason}"
        yield from (f"  {finding.place}" for finding in shown)
        if len(shown) < len(found):
            yield f"  and {len(found) - len(shown):,} more, which --json lists"
