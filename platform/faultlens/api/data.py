"""The verbs for data: fetch a corpus, check what is read, convert it."""

import sys
from dataclasses import dataclass
from pathlib import Path

from faultlens.core.errors import FaultlensError, unknown
from faultlens.data import writers
from faultlens.data.causal_labels import with_causal_labels
from faultlens.data.checks import unlabelled
from faultlens.data.corpora import CORPORA
from faultlens.data.fetch import fetch_corpus
from faultlens.data.findings import Warn, log_warning, summarise
from faultlens.data.options import DEFAULTS, ReadOptions
from faultlens.data.output import replacing
from faultlens.data.overview import Overview, overview
from faultlens.data.sources import local_inputs, read_source

_FORMATS = ("jsonl", "conll", "parquet")
_SUFFIXES = {".jsonl": "jsonl", ".json": "jsonl", ".parquet": "parquet", ".conll": "conll"} | {
    f".{scheme}": "conll" for scheme in writers.SCHEMES
}


@dataclass(frozen=True, slots=True)
class Fetched:
    name: str
    credit: str
    licence: str
    upstream: str
    files: list[str]


def fetch(name: str) -> Fetched:
    """Copy a public corpus to this machine, from `FAULTLENS_MIRROR` if that is set."""
    files = [str(path) for path in fetch_corpus(name)]
    corpus = CORPORA[name]
    upstream = f"https://github.com/{corpus.repository}"
    return Fetched(name, corpus.credit, corpus.licence, upstream, files)


def check(data: str | Path, options: ReadOptions = DEFAULTS) -> Overview:
    """What is read from labelled data, and each record that was repaired or refused."""
    return overview(read_source(data, options), options)


def convert(
    data: str | Path,
    output: str | Path | None = None,
    to: str | None = None,
    scheme: str | None = None,
    options: ReadOptions = DEFAULTS,
    warn: Warn = log_warning,
) -> int:
    """Write labelled data to `output` or stdout, and return how many records were read.

    The format is `to`, or else the one that the output's suffix names, or else JSONL.
    """
    to, scheme = _format(output, to, scheme)
    source = read_source(data, options)
    documents = source.documents
    if options.causal:
        documents = with_causal_labels(documents, options)
    findings = [*source.findings, *unlabelled(documents)]
    lines = (
        writers.conll_lines(documents, scheme, findings)
        if to == "conll"
        else writers.jsonl_lines(documents)
    )
    if output is None:
        sys.stdout.writelines(lines)
    else:
        with replacing(output, local_inputs(data)) as path:
            if to == "parquet":
                writers.write_parquet(documents, path)
            else:
                with path.open("w", encoding="utf-8", newline="") as stream:
                    stream.writelines(lines)
    for message in summarise(findings):
        warn(message)
    return len(documents)


def _format(output: str | Path | None, to: str | None, scheme: str | None) -> tuple[str, str]:
    suffix = Path(output or "out.jsonl").suffix.lower()
    to = to or ("conll" if scheme else _SUFFIXES.get(suffix))
    scheme = (scheme or (suffix[1:] if suffix[1:] in writers.SCHEMES else "bio")).lower()
    if to is None:
        raise FaultlensError(f"{output}: say which format with --to {', '.join(_FORMATS)}.")
    if to not in _FORMATS:
        raise unknown("format", to, _FORMATS)
    if scheme not in writers.SCHEMES:
        raise unknown("tag scheme", scheme, writers.SCHEMES)
    if to == "parquet" and output is None:
        raise FaultlensError("Parquet cannot be printed. Name a file, as in -o data.parquet.")
    return to, scheme
