"""What DATA names: a file, a folder, a corpus, the sample or the reviews, or a split of one."""

import os
import re
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from faultlens.core.document import Document
from faultlens.core.errors import FaultlensError, unknown
from faultlens.data.answers import REVIEWS, answered_documents
from faultlens.data.corpora import CORPORA
from faultlens.data.fetch import fetch_corpus
from faultlens.data.files import File, find_files, unpacked
from faultlens.data.findings import Finding
from faultlens.data.formats.inline import sample_documents
from faultlens.data.labelled import read_labelled
from faultlens.data.near_duplicates import join_near_duplicates
from faultlens.data.options import DEFAULTS, ReadOptions
from faultlens.data.splits import hold_out

Splits = dict[str, list[Document]]

SAMPLE = "sample"
NAMES = (SAMPLE, REVIEWS, *CORPORA)
WHOLE = "all"
SPLITS = ("train", "dev", "test")

_SPLIT_NAME = re.compile(
    r"(?<![a-z])(?:(?P<train>train(?:ing)?)|(?P<dev>dev|val|valid|validation|testa)"
    r"|(?P<test>testb?))(?![a-z])"
)
_PAPERWORK = re.compile(r"(?i)(?:readme|licen[sc]e)(?:\.\w+)?|.*\.(?:md|conf|pdf|docx)")


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    """Without its folder."""
    splits: Splits
    """Data with no splits of its own, or one split that was asked for, is under `WHOLE`."""
    findings: list[Finding]

    @property
    def documents(self) -> list[Document]:
        return [document for split in self.splits.values() for document in split]


def read_source(data: str | Path, options: ReadOptions) -> Source:
    location, split = parse_data(data)
    name = Path(location).absolute().name
    findings: list[Finding] = []
    if location == SAMPLE:
        splits = {WHOLE: list(sample_documents())}
    elif location == REVIEWS:
        splits = {WHOLE: answered_documents(findings)}
    elif location in CORPORA:
        cached = [file for path in fetch_corpus(name) for file in find_files(path)]
        files = [replace(file, source=f"{name}/{file.name}") for file in cached]
        splits = _read_files(name, files, DEFAULTS, findings)
        if WHOLE in splits:
            rest, test = hold_out(join_near_duplicates(splits[WHOLE]), 0.2, "test")
            splits = {"train": rest, "test": test}
        splits = with_dev(splits, DEFAULTS)
    else:
        splits = _read_files(name, _files(location), options, findings)
    if depth := options.label_depth:
        splits = {key: [_coarser(d, depth) for d in documents] for key, documents in splits.items()}
    source = Source(name, splits, findings)
    if split is None:
        return source
    splits = {WHOLE: source.documents} if split == WHOLE else with_dev(splits, options)
    if split not in splits:
        raise FaultlensError(f"{location} has no {split} split. Use {location}:dev.")
    return Source(f"{name}:{split}", {WHOLE: splits[split]}, findings)


def parse_data(data: str | Path) -> tuple[str | Path, str | None]:
    """The name or location, and the split after its colon. A name wins over a path like it."""
    if isinstance(data, Path) or (":" in data and os.path.lexists(data)):
        return Path(data), None
    location, _, split = data.rpartition(":")
    if location in NAMES and split not in (*SPLITS, WHOLE):
        raise unknown("split", split, (*SPLITS, WHOLE))
    return (location, split) if location and split in (*SPLITS, WHOLE) else (data, None)


def local_inputs(data: str | Path) -> list[Path]:
    """The paths that DATA is read from, which no output may replace."""
    path = Path(parse_data(data)[0]).expanduser()
    return [path, *_brat_partner(path)]


def with_dev(splits: Splits, options: ReadOptions) -> Splits:
    """The splits, with dev held out of train if there is none."""
    if "dev" in splits:
        return splits
    pool = join_near_duplicates(splits.get("train") or splits[WHOLE])
    train, dev = hold_out(pool, options.dev_share, "dev")
    return {"train": train, "dev": dev} | ({"test": splits["test"]} if "test" in splits else {})


def _coarser(document: Document, depth: int) -> Document:
    if not document.entities:
        return document
    spans = {replace(s, label="/".join(s.label.split("/")[:depth])) for s in document.entities}
    return replace(document, entities=tuple(sorted(spans)))


def _files(location: str | Path) -> list[File]:
    path = Path(location).expanduser()
    if re.fullmatch(r"[\w-]+", str(location)) and not os.path.lexists(path):
        known = unknown("file or corpus", str(location), NAMES)
        raise FaultlensError(f"{known} Or give the path of a file or folder.")
    return [file for named in (location, *_brat_partner(path)) for file in find_files(named)]


def _brat_partner(path: Path) -> list[Path]:
    other = {".ann": ".txt", ".txt": ".ann"}.get(path.suffix)
    partner = path.with_suffix(other) if other else None
    return [partner] if partner and partner.is_file() else []


def _read_files(
    name: str, found: list[File], options: ReadOptions, findings: list[Finding]
) -> Splits:
    with ExitStack() as archives:
        files = [inner for file in found for inner in archives.enter_context(unpacked(file))]
        if not files:
            raise FaultlensError(f"{name} holds no files. Give a file of labelled text.")
        content = [file for file in files if not _PAPERWORK.fullmatch(file.name.name)]
        return _read_splits(content or files, options, findings)


def _read_splits(files: list[File], options: ReadOptions, findings: list[Finding]) -> Splits:
    """Files are splits if their names or folders say so, and there is train and another."""
    named: dict[str, list[File]] = defaultdict(list)
    for file in files:
        matches = list(_SPLIT_NAME.finditer(str(file.name).lower()))
        named[str(matches[-1].lastgroup) if matches else WHOLE].append(file)
    if "train" in named and ("dev" in named or "test" in named):
        reason = "the file's name does not say train, dev or test, as the others' do"
        findings += [Finding("left out", reason, file.source) for file in named.pop(WHOLE, ())]
    else:
        named = {WHOLE: files}
    numbers = count(1)
    return {
        split: [
            document if document.id else replace(document, id=str(number))
            for document, number in zip(
                read_labelled(named[split], options, findings), numbers, strict=False
            )
        ]
        for split in (*SPLITS, WHOLE)
        if split in named
    }
