"""`faultlens analyze`, `faultlens serve` and `faultlens demo`."""

import signal
import sys
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

import faultlens
from faultlens.cli import options as o
from faultlens.cli.console import Json, err, out
from faultlens.cli.data import Read, read_options

if TYPE_CHECKING:
    from faultlens.data.reports import Unreadable


def analyze(
    files: Annotated[list[str], Argument(help="Text, PDF, DOCX, JSONL, tables or folders.")],
    ner: o.Ner = None,
    causal: o.Causal = None,
    output: Annotated[Path | None, Option("-o", "--output", help="A .jsonl file to write.")] = None,
    read: Read = None,
    as_json: Annotated[bool, Option("--json", help="JSON lines, in a terminal too.")] = False,
) -> None:
    """Find the entities and the causal sentences in reports."""
    from faultlens.data.output import replacing
    from faultlens.reports.terminal import highlighted

    counts: Counter[str] = Counter()

    def skip(file: "Unreadable") -> None:
        counts["unread"] += 1
        err.print(f"Not read: {file.source}: {file.reason}", style="yellow", soft_wrap=True)

    if output and output.suffix.lower() not in (".jsonl", ".json", ".ndjson"):
        raise faultlens.FaultlensError(
            f"-o {output}: the output is JSON lines, so end it in .jsonl."
        )
    analyses = faultlens.analyze(
        files, ner=ner, causal=causal, read=read_options(read), on_unreadable=skip
    )
    with ExitStack() as stack:
        lines = sys.stdout.buffer
        if output:
            lines = stack.enter_context(stack.enter_context(replacing(output, files)).open("wb"))
        for analysis in analyses:
            counts.update(reports=1, partly=bool(analysis.warnings))
            counts.update(s.causal.decision for s in analysis.sentences if s.causal)
            if output or as_json or not sys.stdout.isatty():
                lines.write(analysis.model_dump_json().encode() + b"\n")
            else:
                out.print(highlighted(analysis), "")
        if counts["unread"] and not counts["reports"]:
            raise faultlens.FaultlensError("No report could be read.")
    err.print(_summary(counts), soft_wrap=True)
    if counts["unread"]:
        raise Exit(1)


def _summary(counts: Counter[str]) -> str:
    headings = {
        "causal": "Causal sentences",
        "review": "To review",
        "partly": "Reports read only in part",
        "unread": "Not read",
    }
    found = (f" {heading}: {counts[key]:,}." for key, heading in headings.items() if counts[key])
    return f"Reports analysed: {counts['reports']:,}.{''.join(found)}"


def serve(
    ner: o.Ner = None,
    causal: o.Causal = None,
    port: Annotated[int, Option(help="0 takes any free port.")] = 8000,
    host: Annotated[str, Option(help="Any but loopback needs FAULTLENS_API_KEY.")] = "127.0.0.1",
    address: o.Address = None,
) -> None:
    """Answer over HTTP until interrupted."""
    server = faultlens.serve(ner=ner, causal=causal, host=host, port=port, address=address)
    with server as url, suppress(KeyboardInterrupt):
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        out.print(f"Serving at {url}. Ctrl-C stops it.", style="bold")
        err.print(f"""Try: curl {url}/v1/analyze --json '{{"text": "The seal leaked."}}'""")
        while True:
            signal.pause()


def demo(as_json: Json = False) -> None:
    """Search, register and serve both models on the built-in sample."""
    from faultlens.reports.terminal import highlighted

    analysis = faultlens.demo()
    if as_json:
        print(analysis.model_dump_json())
        return
    out.print(highlighted(analysis))
    out.print("\nNext: faultlens analyze FILE --ner demo-ner --causal demo-causal")
