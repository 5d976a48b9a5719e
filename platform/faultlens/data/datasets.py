"""DATA as checked documents for one task, ready to train on or to score against."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from faultlens.core.document import CAUSAL, NOT_CAUSAL, Dataset, Document, Task
from faultlens.core.errors import FaultlensError
from faultlens.data.causal_labels import with_causal_labels
from faultlens.data.checks import UNLABELLED, finding, run_checks
from faultlens.data.findings import Finding, Warn, log_warning, summarise
from faultlens.data.language import language_of
from faultlens.data.options import DEFAULTS, ReadOptions
from faultlens.data.sources import SAMPLE, WHOLE, Splits, parse_data, read_source, with_dev

SAMPLE_NOTICE = (
    "This model was trained on a synthetic, model-labelled sample. "
    "Its answers and scores say nothing of quality on real reports."
)
_NEEDS = {"ner": "entities", "causal": "a causal label"}


def load_dataset(
    data: str | Path,
    task: Task,
    dev: str | Path | None = None,
    options: ReadOptions = DEFAULTS,
    warn: Warn = log_warning,
) -> Dataset:
    """Read, check and split. A test split is checked for shared text, and otherwise never used."""
    location, split = parse_data(data)
    if split == "train" and dev is None:
        dev = f"{location}:dev"
    source = read_source(data, options)
    findings = source.findings
    if dev is None:
        splits = with_dev(source.splits, options)
    else:
        given = read_source(dev, options)
        findings += given.findings
        splits = {
            "train": source.splits.get("train") or source.splits[WHOLE],
            "dev": given.splits.get("dev") or given.documents,
        }
    splits = _checked(splits, task, source.name, options, findings, warn)
    dataset = make_dataset(task, splits["train"], splits["dev"], source.name)
    return replace(dataset, notice=SAMPLE_NOTICE) if location == SAMPLE else dataset


def load_labelled(
    data: str | Path, task: Task, options: ReadOptions = DEFAULTS, warn: Warn = log_warning
) -> list[Document]:
    """The documents to score against: of data that has splits, its test, or else its dev."""
    source = read_source(data, options)
    *others, split = source.splits
    if others:
        warn(f"Using the {split} split of {source.name}. Name {data}:{WHOLE} for every record.")
    splits = {split: source.splits[split]}
    return _checked(splits, task, source.name, options, source.findings, warn)[split]


def make_dataset(
    task: Task, train: Sequence[Document], dev: Sequence[Document], source: str
) -> Dataset:
    """Refuses splits from which nothing could be learnt or measured."""
    learnt, measured = _labels(task, train), _labels(task, dev)
    if task == "causal" and len(learnt | measured) < 2:
        which = "causal" if CAUSAL in learnt | measured else "not causal"
        raise FaultlensError(
            f"{source}: has only one class: every record is {which}. Add examples of the other."
        )
    if not learnt | measured:
        raise FaultlensError(f"{source}: has no entities. Give data in which spans are marked.")
    sides = {"train": learnt, "dev": measured}
    for side, labels in sides.items():
        if len(labels) < (2 if task == "causal" else 1):
            lack = "a class" if task == "causal" else "entities"
            raise FaultlensError(
                f"{source}: is too little to split: with {len(train):,} records in train and "
                f"{len(dev):,} in dev, {side} lacks {lack}. Add reports, give --dev DATA, or "
                "change the share held out, as in --read dev_share=0.3."
            )
    fingerprint = hashlib.sha256()
    for split in (train, dev):
        rows = sorted(json.dumps([d.text, _gold(task, d)]) for d in split)
        fingerprint.update(json.dumps(rows).encode())
    names = (NOT_CAUSAL, CAUSAL) if task == "causal" else tuple(sorted(learnt))
    language = language_of(document.text for document in train)
    return Dataset(
        task, tuple(train), tuple(dev), names, language, source, fingerprint.hexdigest()[:16]
    )


def _checked(
    splits: Splits, task: Task, name: str, options: ReadOptions, findings: list[Finding], warn: Warn
) -> Splits:
    """The documents that are labelled for the task, after reporting every kind of finding."""
    everything = [document for split in splits.values() for document in split]
    unlabelled = [document for document in everything if _gold(task, document) is None]
    if len(unlabelled) == len(everything):
        raise FaultlensError(
            f"{name}: no record has {_NEEDS[task]}, which a {task} model needs. Use the other "
            "task, or name the column with --read label=COLUMN."
        )
    findings = [*findings, *(finding("left out", UNLABELLED[task], d) for d in unlabelled)]
    if task == "causal":
        converted = iter(with_causal_labels(everything, options))
        splits = {key: [next(converted) for _ in split] for key, split in splits.items()}
        options = DEFAULTS
    splits = {
        key: [d for d in split if _gold(task, d) is not None] for key, split in splits.items()
    }
    for message in summarise([*findings, *run_checks(splits, options)]):
        warn(message)
    return splits


def _gold(task: Task, document: Document) -> object:
    if task == "causal":
        return document.label
    return document.entities and [(span.start, span.end, span.label) for span in document.entities]


def _labels(task: Task, documents: Sequence[Document]) -> set[str]:
    if task == "causal":
        return {document.label for document in documents if document.label is not None}
    return {span.label for document in documents for span in document.entities or ()}
