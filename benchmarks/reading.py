"""Measure the data layer: `python benchmarks/reading.py [analyze]`. Times are CPU seconds.

With `analyze`, only that command's memory is measured.
It fetches the corpora that it needs, from FAULTLENS_MIRROR if that is set.
"""

import json
import os
import subprocess
import sys
import tempfile
import textwrap
import time
import zipfile
from collections import defaultdict
from itertools import cycle, islice
from pathlib import Path

import faultlens
from faultlens.data.fetch import fetch_corpus
from faultlens.data.language import unreadable
from faultlens.data.options import DEFAULTS
from faultlens.data.sentences import split_sentences
from faultlens.data.sources import read_source

CHECK = "from faultlens.api.data import check; count = check(sys.argv[1]).records"
STREAM = (
    "from faultlens.data.reports import read_reports; "
    "count = sum(1 for _ in read_reports(sys.argv[1:]))"
)
ANALYZE = (
    "from faultlens.cli.main import app; count = sum(1 for _ in open(sys.argv[1], 'rb')); "
    "app(['analyze', *sys.argv[1:]], standalone_mode=False)"
)
# Unlike getrusage's, this peak does not start from that of the parent process.
USAGE = (
    "peak = re.search(r'VmHWM:\\s*(\\d+)', open('/proc/self/status').read())[1]; "
    "print(f'{count:,} records, {time.process_time():.1f} s, {int(peak) / 1024:.0f} MiB')"
)


def measure(title: str, code: str, *arguments: str | Path) -> None:
    """In a fresh process, so that imports count and the peak memory is its own."""
    command = [sys.executable, "-c", f"import re, sys, time; {code}; {USAGE}", *arguments]
    print(f"{title}: {subprocess.check_output(command, text=True).splitlines()[-1]}", flush=True)


def checking(folder: Path) -> None:
    """Each copy has its characters shifted, so that it is new text and not a duplicate."""
    with zipfile.ZipFile(fetch_corpus("msra")[0]) as archive:
        conll = "\n".join(archive.read(name).decode() for name in archive.namelist())
    measure("Check msra", CHECK, "msra")
    for copies in (1, 10):
        path = folder / "msra.bio"
        with path.open("w", encoding="utf-8") as stream:
            for shift in range(copies):
                stream.write(conll.translate({c: c + shift for c in range(0x4E00, 0x9F00)}) + "\n")
        measure(f"Check MSRA as one file, x{copies}", CHECK, path)


def streaming(folder: Path, abstracts: list[list[str]]) -> None:
    for copies in (10, 100):
        path = folder / "reports.jsonl"
        with path.open("w", encoding="utf-8") as stream:
            stream.writelines(json.dumps({"text": " ".join(a)}) + "\n" for a in abstracts * copies)
        measure("Stream reports", STREAM, path)


def analyzing(folder: Path, sentences: list[str]) -> None:
    """Reports of two sentences, no two alike, so that a cache would show as growth."""
    os.environ["FAULTLENS_HOME"] = str(folder / "home")
    faultlens.train("keywords")
    faultlens.train("glossary")
    every = ("stdout", ".jsonl", ".csv", ".parquet")
    for count, outputs in {1_000: every, 20_000: every, 60_000: [".parquet"]}.items():
        path = folder / "short.jsonl"
        with path.open("w", encoding="utf-8") as stream:
            for n, sentence in enumerate(islice(cycle(sentences), count)):
                stream.write(json.dumps({"text": f"Pump P-{n} tripped. {sentence}"}) + "\n")
        for output in outputs:
            options = () if output == "stdout" else ("-o", folder / f"out{output}")
            measure(f"Analyze to {output}", ANALYZE, path, *options)


def splitting(abstracts: list[list[str]]) -> None:
    """The share of LERCause's sentences that come back exactly from its joined abstracts."""
    forms = {
        "as published": " ".join,
        "wrapped at 72 in capitals": lambda sentences: textwrap.fill(
            " ".join(sentences).upper(), 72, break_long_words=False, break_on_hyphens=False
        ),
    }
    total = sum(map(len, abstracts))
    for title, form in forms.items():
        texts = [form(sentences) for sentences in abstracts]
        started = time.process_time()
        splits = [split_sentences(text) for text in texts]
        rate = total / (time.process_time() - started)
        exact = 0
        for sentences, text, spans in zip(abstracts, texts, splits, strict=True):
            found = [text[start:end].upper().split() for start, end in spans]
            exact += sum(sentence.upper().split() in found for sentence in sentences)
        print(f"Sentences {title}: {exact / total:.1%} exact, {rate:,.0f} a second")


def false_alarms() -> None:
    corpora = {"en": ("lercause", "mwo2kg", "maintie"), "zh": ("zh-faults", "zh-substation")}
    for language, names in corpora.items():
        texts = [d.text for name in names for d in read_source(name, DEFAULTS).documents]
        alarms = sum(unreadable(text, language) is not None for text in texts)
        print(f"Called unreadable in {', '.join(names)}: {alarms} of {len(texts):,}")


def main() -> None:
    reports = defaultdict(list)
    for document in sorted(read_source("lercause", DEFAULTS).documents, key=lambda d: d.line):
        reports[document.group].append(document.text)
    abstracts = list(reports.values())
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1:] != ["analyze"]:
            splitting(abstracts)
            false_alarms()
            streaming(Path(folder), abstracts)
            checking(Path(folder))
        analyzing(Path(folder), [sentence for abstract in abstracts for sentence in abstract])


if __name__ == "__main__":
    main()
