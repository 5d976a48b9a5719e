"""`compress`: a small student of a registered model. It is trained as any other model is."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any

from faultlens.analysis.timing import in_turns
from faultlens.api.fitting import Order, fit
from faultlens.api.hosting import Compute, check_encoder
from faultlens.api.outcome import Against, Outcome
from faultlens.api.promotion import unseen_dev
from faultlens.api.training import choices
from faultlens.core.document import RECALL, Dataset, Document, Teacher
from faultlens.core.errors import FaultlensError
from faultlens.data.datasets import Data, listed
from faultlens.data.options import DEFAULTS, ReadOptions
from faultlens.data.reports import Unreadable, read_reports
from faultlens.data.splits import digest
from faultlens.inference.model import Model
from faultlens.models.presets import settle
from faultlens.models.students import student_of
from faultlens.reports.progress import say
from faultlens.search.space import Space
from faultlens.store.card import trained_groups
from faultlens.store.folder import home
from faultlens.store.registry import Registry, Version
from faultlens.training.distillation import fresh_sentences, labelled, variants

MAX_SENTENCES = 200_000
COPIES = 3
# A student makes about as many updates on little data. New sentences teach more than repeats do.
LEAST_RECORDS = 5000
_TIMED_SECONDS = 2.0


def compress(
    ref: str | Path,
    data: Data,
    dev: str | Path | None = None,
    *,
    unlabelled: Data = (),
    encoder: str | Path | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    name: str | None = None,
    promote: bool = False,
    resume: bool = False,
    recall: float = RECALL,
    workers: int = 1,
    gpu: bool | None = None,
    address: str | None = None,
    read: ReadOptions = DEFAULTS,
) -> Outcome:
    """Train a student on `data` and on text that `ref` labels, and register it."""
    registry = Registry(home())
    teacher = registry.resolve(str(ref))
    chosen = student_of(teacher.card, choices(settings, encoder, seed))
    space = Space(preset=chosen["preset"], trials=1).fixing(chosen)
    reports = _readable(read_reports(listed(unlabelled)))
    given: list[Dataset] = []

    def enrich(dataset: Dataset, unseen: Sequence[Document]) -> Dataset:
        _check(teacher, dataset)
        student = settle(space.first, dataset)
        check_encoder(student)
        given.append(dataset)
        return _taught(teacher, dataset, unseen, reports, student.seed)

    own = teacher.ref.rpartition(":")[0]
    name = name or (own if own in registry.names() else None)
    order = Order(data, dev, read, name, promote, resume, recall)
    outcome = fit(space, order, Compute(1, workers, gpu, address), enrich)
    outcome.teacher = _against(teacher, registry.resolve(outcome.best.ref), *given)
    return outcome


def _readable(reports: Iterable[Document | Unreadable]) -> Iterator[Document]:
    for report in reports:
        if isinstance(report, Unreadable):
            say(f"Not read: {report.source}: {report.reason}")
        else:
            yield replace(report, group=report.group or report.id)


def _check(teacher: Version, dataset: Dataset) -> None:
    card = teacher.card
    if (card.labels, card.language) != (dataset.labels, dataset.language):
        raise FaultlensError(
            f"{teacher.ref} knows {', '.join(card.labels)} ({card.language}), but {dataset.source} "
            f"has {', '.join(dataset.labels)} ({dataset.language}). Give the data that it learnt."
        )


def _taught(
    teacher: Version,
    dataset: Dataset,
    unseen: Sequence[Document],
    reports: Iterable[Document],
    seed: int,
) -> Dataset:
    fresh = fresh_sentences(reports, dataset.train, [*dataset.dev, *unseen], dataset.language)
    sentences = list(islice(fresh, MAX_SENTENCES))
    if next(fresh, None):
        say(f"Only the first {MAX_SENTENCES:,} unlabelled sentences are used.")
    real = len(sentences)
    wanted = max(COPIES * len(dataset.train), LEAST_RECORDS - len(dataset.train))
    sentences += islice(variants(dataset.train, seed), max(wanted - real, 0))
    say(f"{teacher.ref} labels {real:,} new sentences and {len(sentences) - real:,} variants.")
    lessons = labelled(Model.load(teacher).predictor, dataset.task, sentences)
    sources = dataset.fingerprint, teacher.card.files, [each.text for each in sentences]
    return replace(
        dataset,
        train=(*dataset.train, *lessons),
        fingerprint=digest(repr(sources)),
        notice=dataset.notice or teacher.card.data.notice,
        teacher=Teacher(
            Path(teacher.ref).name, len(lessons), frozenset(trained_groups(teacher.folder))
        ),
    )


def _against(teacher: Version, student: Version, dataset: Dataset) -> Against | None:
    fair = unseen_dev(dataset, teacher, student)
    if not fair:
        say(f"{teacher.ref} trained on every dev record, so the two cannot be compared.")
        return None
    predictors = [Model.load(version).predictor for version in (teacher, student)]
    before, after = in_turns(predictors, dataset.task, fair, _TIMED_SECONDS)
    return Against(
        ref=teacher.ref,
        records=len(fair),
        dev_f1=before.f1,
        student_dev_f1=after.f1,
        speedup=before.seconds / after.seconds,
    )
