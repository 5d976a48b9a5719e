"""`faultlens serve` and `faultlens demo`."""

import signal
import sys
from contextlib import redirect_stdout, suppress
from typing import Annotated

from typer import Option

import faultlens
from faultlens.cli import options as o
from faultlens.cli.console import Json, err, out


def serve(
    ner: o.Ner = None,
    causal: o.Causal = None,
    port: Annotated[int, Option(help="0 takes any free port.")] = 8000,
    host: Annotated[str, Option(help="Any but loopback needs FAULTLENS_API_KEY.")] = "127.0.0.1",
    address: o.Address = None,
) -> None:
    """Answer over HTTP, and serve the web page, until interrupted."""
    server = faultlens.serve(ner=ner, causal=causal, host=host, port=port, address=address)
    with server as url, suppress(KeyboardInterrupt):
        out.print(f"Serving at {url}. Ctrl-C stops it.", style="bold")
        example = f"""curl {url}/v1/analyze --json '{{"text": "The seal leaked."}}'"""
        err.print(f"Open that address in a browser, or try: {example}", soft_wrap=True)
        while True:
            signal.pause()


def demo(as_json: Json = False) -> None:
    """Search, register and serve both models on the built-in sample."""
    from faultlens.reports.terminal import highlighted

    # Ray prints its own notices to stdout.
    with redirect_stdout(sys.stderr):
        analysis = faultlens.demo()
    if as_json:
        print(analysis.model_dump_json())
        return
    out.print(highlighted(analysis))
    out.print("\nNext: faultlens analyze FILE --ner demo-ner --causal demo-causal")
