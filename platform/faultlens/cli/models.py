"""`faultlens models`."""

from pathlib import Path
from typing import Annotated

import typer
from rich.table import Table

import faultlens
from faultlens.cli.console import Json, out, print_json
from faultlens.cli.options import Name, Ref

app = typer.Typer(
    help="See the registry, and choose which versions are live.", no_args_is_help=True
)


@app.command("list")
def list_models(as_json: Json = False) -> None:
    """List every version."""
    entries = faultlens.list_models()
    if as_json:
        print_json({"models": [entry.model_dump(mode="json") for entry in entries]})
    elif not entries:
        out.print("There are no models yet. Make one with `faultlens tune`, or `faultlens demo`.")
    else:
        table = Table("Model", "Live", "Task", "Preset", "Dev F1", "Data", "Created", box=None)
        for entry in entries:
            card = entry.card
            table.add_row(
                entry.ref,
                "live" * entry.live,
                card.task,
                card.settings.preset,
                f"{card.dev.f1:.4f}" if card.dev else "none",
                card.data.source + " (synthetic)" * bool(card.data.notice),
                f"{card.created:%Y-%m-%d %H:%M}",
            )
        out.print(table)


@app.command()
def show(ref: Ref, as_json: Json = False) -> None:
    """Show a version's scores, data and settings."""
    entry = faultlens.show(ref)
    if as_json:
        print_json(entry.model_dump(mode="json"))
        return
    card, dev, data = entry.card, entry.card.dev, entry.card.data
    rows = {
        "Model": entry.ref + " (live)" * entry.live,
        "Task": f"{card.task}, {'en and zh' if card.bilingual else card.language}",
        "Labels": ", ".join(card.labels),
        "Dev scores": str(dev or "none: measure it with `faultlens evaluate`"),
        "Miss rate": card.miss_rate,
        "Runs as": card.form and f"an ONNX graph in {card.form}",
        "Data": str(data),
        "Notice": data.notice,
        "Fingerprint": data.fingerprint,
        "Settings": " ".join(f"{key}={value}" for key, value in card.settings.params().items()),
        "Created": f"{card.created:%Y-%m-%d %H:%M %Z}",
        "Folder": entry.folder,
    }
    table = Table(show_header=False, box=None)
    table.add_column(style="bold", no_wrap=True)
    table.add_column(overflow="fold")
    for heading, value in rows.items():
        if value:
            table.add_row(heading, value)
    out.print(table)


@app.command()
def promote(ref: Annotated[str, typer.Argument(help="NAME:3, or NAME for its newest.")]) -> None:
    """Make a version live. Running servers follow."""
    out.print(f"{faultlens.promote(ref).ref} is live.")


@app.command()
def rollback(name: str) -> None:
    """Make the version that was live before live again."""
    out.print(f"{faultlens.rollback(name).ref} is live.")


@app.command("export")
def export_model(
    ref: Ref,
    output: Annotated[Path | None, typer.Option("-o", "--output", help="A zip file.")] = None,
) -> None:
    """Write a version as one file, to carry to another machine."""
    out.print(f"Wrote {faultlens.export_model(ref, output)}.")


@app.command("import")
def import_model(file: Path, name: Name = None) -> None:
    """Register an exported model."""
    entry = faultlens.import_model(file, name)
    out.print(f"Registered {entry.ref}{', which is live' * entry.live}.")
