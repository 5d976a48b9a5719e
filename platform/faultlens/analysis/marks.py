"""A model's answers marked against the labels, with counts kept apart by report."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from faultlens.analysis.mistakes import Mistake, mistakes
from faultlens.analysis.scoring import answer, count
from faultlens.core.document import Document, Task
from faultlens.core.scores import Counts
from faultlens.data.splits import group_key
from faultlens.inference.predictor import Predictor


@dataclass(frozen=True)
class Marks:
    by_group: dict[str, Counts]
    by_type: dict[str, dict[str, Counts]]
    """Each type's counts in every group, even those where it does not occur."""
    mistakes: list[Mistake]
    accuracy: float
    """The share of records with no mistake."""
    answers: list[Any]

    @property
    def total(self) -> Counts:
        return sum(self.by_group.values(), Counts())


def mark(predictor: Predictor, task: Task, documents: Sequence[Document]) -> Marks:
    keys = [group_key(document) for document in documents]
    by_group = dict.fromkeys(keys, Counts())
    by_type: dict[str, dict[str, Counts]] = defaultdict(lambda: dict.fromkeys(keys, Counts()))
    by_record: list[list[Mistake]] = []
    answers = answer(predictor, task, documents)
    for key, document, given in zip(keys, documents, answers, strict=True):
        for label, counts in count(task, document, given).items():
            by_type[label][key] += counts
            by_group[key] += counts
        by_record.append(list(mistakes(task, document, given)))
    return Marks(
        by_group,
        {label: by_type[label] for label in sorted(by_type)},
        [mistake for record in by_record for mistake in record],
        by_record.count([]) / len(documents),
        answers,
    )
