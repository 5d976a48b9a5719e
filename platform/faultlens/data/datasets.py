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
from faultlens.data.sources import (
    NAMES,
    SAMPLE,
    WHOLE,
    Source,
    Splits,
    parse_data,
    read_source,
    with_dev,
)
from faultlens.data.splits import group_key

Data = str | Path | Sequence[str | Path]

SAMPLE_NOTICE = (
    "This model was trained on a synthetic, model-labelled sample. "
    "Its answers and scores say nothing of quality on real reports."
)
_IN_TEST = "is from a report that another source keeps for testing"
_NEEDS = {"ner": "entities", "causal": "a causal label"}


def load_dataset(
    data: Data,
    task: Task,
    dev: str | Path | None = None,
    options: ReadOptions = DEFAULTS,
    warn: Warn = log_warning,
) -> Dataset:
    """Read, check and split. A test split is checked for shared text, and otherwise never used."""
    named = listed(data)
    if not named:
        raise FaultlensError("No data was given. Name a file, a folder or a corpus.")

    def read(one: str | Path) -> Source:
        # What `--read causal=` says of the user's files must not relabel a corpus beside them.
        known = parse_data(one)[0] in NAMES and (len(named) > 1 or dev is not None)
        return _for_task(read_source(one, options), task, DEFAULTS if known else options)

    sources = [read(one) for one in named]
    findings = [found for source in sources for found in source.findings]
    if dev is None:
        for one, source in zip(named, sources, strict=True):
            location, split = parse_data(one)
            if split == "train":
                source.splits["train"] = source.splits.pop(WHOLE)
                source.splits["dev"] = read(f"{location}:dev").documents
        splits = _pooled(sources, options, findings)
    else:
        given = read(dev)
        findings += given.findings
        splits = {
            "train": [d for s in sources for d in s.splits.get("train") or s.splits[WHOLE]],
            "dev": given.splits.get("dev") or given.documents,
        }
    splits = _checked(splits, task, options, findings, warn)
    name = " + ".join(source.name for source in sources)
    dataset = make_dataset(task, splits["train"], splits["dev"], name)
    sampled = any(parse_data(one)[0] == SAMPLE for one in named)
    return replace(dataset, notice=SAMPLE_NOTICE) if sampled else dataset


def listed(data: Data | None) -> list[str | Path]:
    """Each source once, in the order given."""
    return [data] if isinstance(data, str | Path) else list(dict.fromkeys(data or ()))


def load_labelled(
    data: str | Path, task: Task, options: ReadOptions = DEFAULTS, warn: Warn = log_warning
) -> list[Document]:
    """The documents to score against: of data that has splits, its test, or else its dev."""
    source = read_source(data, options)
    *others, split = source.splits
    if others:
        warn(f"Using the {split} split of {source.name}. Name {data}:{WHOLE} for every record.")
    source = _for_task(replace(source, splits={split: source.splits[split]}), task, options)
    return _checked(source.splits, task, options, source.findings, warn)[split]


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


def _for_task(source: Source, task: Task, options: ReadOptions) -> Source:
    """The source with its classes as `CAUSAL` and `NOT_CAUSAL`, if it has labels for the task."""
    if all(_gold(task, document) is None for document in source.documents):
        raise FaultlensError(
            f"{source.name}: no record has {_NEEDS[task]}, which a {task} model needs. Use the "
            "other task, or name the column with --read label=COLUMN."
        )
    if task != "causal":
        return source
    converted = iter(with_causal_labels(source.documents, options))
    splits = {key: [next(converted) for _ in split] for key, split in source.splits.items()}
    return replace(source, splits=splits)


def _pooled(sources: Sequence[Source], options: ReadOptions, findings: list[Finding]) -> Splits:
    """Sources keep the splits that they have. The rest follow their reports, or else the hash."""
    pooled: Splits = {"train": [], "dev": []}
    for source in sources:
        if WHOLE not in source.splits:
            for side, documents in with_dev(source.splits, options).items():
                pooled.setdefault(side, []).extend(documents)
    sides = {group_key(d): side for side, documents in pooled.items() for d in documents}
    free: list[Document] = []
    for document in (d for source in sources for d in source.splits.get(WHOLE, ())):
        taken = sides.get(group_key(document))
        (pooled[taken] if taken else free).append(document)
        if taken == "test":
            findings.append(finding("left out", _IN_TEST, document))
    if free:
        for side, documents in with_dev({WHOLE: free}, options).items():
            pooled[side] += documents
    return pooled


def _checked(
    splits: Splits, task: Task, options: ReadOptions, findings: list[Finding], warn: Warn
) -> Splits:
    """The documents that are labelled for the task, after reporting every kind of finding."""
    unlabelled = (d for split in splits.values() for d in split if _gold(task, d) is None)
    findings = [*findings, *(finding("left out", UNLABELLED[task], d) for d in unlabelled)]
    splits = {
        key: [d for d in split if _gold(task, d) is not None] for key, split in splits.items()
    }
    meanings = DEFAULTS if task == "causal" else options
    for message in summarise([*findings, *run_checks(splits, meanings)]):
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
