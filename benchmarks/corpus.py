"""A corpus as files that faultlens and its peers both read."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

from commands import home

from faultlens.core.document import CAUSAL, NOT_CAUSAL, Document, Task
from faultlens.data.datasets import load_dataset, load_labelled
from faultlens.data.splits import hold_out
from faultlens.data.writers import jsonl_lines

_RECORDS_TO_A_REPORT = 10


@dataclass(frozen=True)
class Corpus:
    name: str
    task: Task
    records: int | None = None
    """About how many training records are kept. Test data stays whole."""
    dev_records: int | None = None
    brief: bool = False
    """Whether its model is only timed, and so trains for one epoch."""

    @cached_property
    def splits(self) -> dict[str, list[Document]]:
        own: Task = "causal" if self.name == "lercause" else "ner"
        dataset, test = load_dataset(self.name, own, warn=_quiet), self._last_split(own)
        train, dev = list(dataset.train), list(dataset.dev)
        if test == dev:
            # It has no test split, so its dev split is scored and choices are made on other data.
            train, dev = hold_out(train, 1 / 8, "benchmark dev")
        train, dev = _about(self.records, train), _about(self.dev_records, dev)
        splits = {"train": train, "dev": dev, "test": test}
        return splits if own == self.task else _as_sentences(splits)

    @cached_property
    def files(self) -> dict[str, Path]:
        files = {side: home() / f"{self.key}-{side}.jsonl" for side in self.splits}
        for side, file in files.items():
            file.write_text("".join(jsonl_lines(self.splits[side])), encoding="utf-8")
        return files

    @property
    def key(self) -> str:
        key = f"{self.name}-{self.task}-{self.records or 'all'}"
        return f"{key}-{self.dev_records}" if self.dev_records else key

    @property
    def options(self) -> str:
        return f"--data {self.files['train']} --dev {self.files['dev']}"

    def reports(self, count: int) -> list[str]:
        """The test split's own reports, or where it names none, its records ten at a time."""
        groups = defaultdict(list)
        for number, record in enumerate(self.splits["test"]):
            groups[record.group or number // _RECORDS_TO_A_REPORT].append(record.text)
        return ["\n\n".join(texts) for texts in islice(groups.values(), count)]

    def _last_split(self, task: Task) -> list[Document]:
        return load_labelled(self.name, task, warn=_quiet)


def _about(count: int | None, records: list[Document]) -> list[Document]:
    """Whole reports that come to about so many records."""
    return hold_out(records, count / len(records), "benchmark")[1] if count else records


def _as_sentences(splits: dict[str, list[Document]]) -> dict[str, list[Document]]:
    """For want of a Chinese causal corpus, the classifier that is timed spots one entity type."""
    types = Counter(span.label for record in splits["train"] for span in record.entities)
    ((wanted, _),) = types.most_common(1)

    def relabel(record: Document) -> Document:
        holds = any(span.label == wanted for span in record.entities)
        return replace(record, entities=None, label=CAUSAL if holds else NOT_CAUSAL)

    return {side: list(map(relabel, records)) for side, records in splits.items()}


def _quiet(_: str) -> None:
    pass
