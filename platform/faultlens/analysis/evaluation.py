"""A model's scores on labelled records, and what to know before trusting them."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence, Set
from typing import Self

from pydantic import BaseModel

from faultlens.analysis.bootstrap import Intervals, intervals
from faultlens.analysis.marks import mark
from faultlens.analysis.mistakes import KINDS, Kind, Mistake, worst
from faultlens.core.document import CAUSAL, Document, Task
from faultlens.core.scores import Counts
from faultlens.data.language import language_of
from faultlens.data.splits import group_key
from faultlens.inference.model import Model
from faultlens.store.card import Band, Card, Scores

# With fewer groups than this, the bootstrap's intervals cover much less than they claim.
_FEW_GROUPS = 20


class Estimate(BaseModel):
    precision: float
    recall: float
    f1: float
    support: int
    intervals: Intervals | None
    """`None` for a single group."""

    @classmethod
    def of(cls, groups: Collection[Counts], /, **more: object) -> Self:
        scores = Scores.of(sum(groups, Counts()))
        return cls.model_validate({**dict(scores), "intervals": intervals(groups), **more})


class Flags(BaseModel):
    """What `causal` and `review` find together, and the share of all records that they flag."""

    recall: float
    flagged: float


class Evaluation(Estimate):
    """Its own scores are the strict micro scores of entities, or those of the causal class."""

    ref: str
    task: Task
    records: int
    groups: int
    accuracy: float
    """The share of records with no mistake."""
    with_review: Flags | None
    """`None` for a model with no review band."""
    types: dict[str, Estimate]
    errors: dict[Kind, int]
    worst: list[Mistake]
    trained_on: int
    """How many of the records are from groups that the model was trained on."""
    unseen: Estimate | None
    """The scores without those records, if there are both kinds."""
    warnings: list[str]
    notice: str | None


def assess(model: Model, documents: Sequence[Document], seen: Set[str], limit: int) -> Evaluation:
    """`seen` holds the groups that the model was trained on; `limit` bounds the worst errors."""
    task = model.card.task
    marks = mark(model.predictor, task, documents)
    kinds = Counter(mistake.kind for mistake in marks.mistakes)
    trained_on = sum(group_key(document) in seen for document in documents)
    unseen = [counts for key, counts in marks.by_group.items() if key not in seen]
    return Evaluation.of(
        marks.by_group.values(),
        ref=model.ref,
        task=task,
        records=len(documents),
        groups=len(marks.by_group),
        accuracy=marks.accuracy,
        with_review=_flags(model.card.review, documents, marks.answers),
        types={label: Estimate.of(groups.values()) for label, groups in marks.by_type.items()},
        errors={kind: kinds[kind] for kind in KINDS[task]},
        worst=worst(marks.mistakes, limit),
        trained_on=trained_on,
        unseen=Estimate.of(unseen) if trained_on and unseen else None,
        warnings=[
            *_sample_warnings(len(documents), len(marks.by_group), trained_on),
            *_mismatches(model.card, documents),
        ],
        notice=model.card.data.notice,
    )


def _flags(band: Band | None, documents: Sequence[Document], chances: list[float]) -> Flags | None:
    if band is None:
        return None
    flagged = [d for d, chance in zip(documents, chances, strict=True) if chance >= band.threshold]
    found, causes = (sum(d.label == CAUSAL for d in some) for some in (flagged, documents))
    return Flags(recall=found / max(causes, 1), flagged=len(flagged) / len(documents))


def _sample_warnings(records: int, groups: int, trained_on: int) -> Iterator[str]:
    if trained_on:
        yield (
            f"{trained_on:,} of {records:,} records are from reports that the model was trained "
            "on, so the scores flatter it. Evaluate on reports that it has not seen."
        )
    if groups == 1:
        yield "The records are all of one report, so there are no intervals. Add other reports."
    elif groups < _FEW_GROUPS:
        yield f"There are only {groups} reports, so the intervals are likely too narrow."


def _mismatches(card: Card, documents: Sequence[Document]) -> Iterator[str]:
    language = language_of(document.text for document in documents)
    if language != card.language:
        yield f"The data's language is {language}, and the model's is {card.language}."
    if card.task == "causal":
        if len({document.label for document in documents}) == 1:
            yield "The data has only one class, so go by accuracy and the errors, not by F1."
        return
    labels = {span.label for document in documents for span in document.entities or ()}
    if new := sorted(labels - set(card.labels)):
        yield f"The model lacks these types, so it misses all of them: {', '.join(new)}."
    if absent := sorted(set(card.labels) - labels):
        yield f"The data lacks these types, so any that is found is wrong: {', '.join(absent)}."
