"""One document from what several annotators made of the same text."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from faultlens.core.document import Document
from faultlens.data.findings import Finding
from faultlens.data.options import ReadOptions


@dataclass(frozen=True, slots=True)
class Vote:
    document: Document
    task: Hashable = None
    """Shared by the votes on one text, where the format says which those are."""
    doccano: bool = False
    """doccano exports a file for each annotator, in which every text appears, annotated or not."""


def merge_votes(
    votes: Sequence[Vote], options: ReadOptions, findings: list[Finding]
) -> Iterator[Document]:
    marks_spans = any(vote.document.entities for vote in votes)
    for task in _tasks(votes):
        documents = [vote.document for vote in task]
        if task[0].doccano:
            marked = any(document.entities for document in documents)
            empty = options.empty or ("negative" if len(task) == 1 else "unlabelled")
            empty_is_answer = marks_spans and empty == "negative" and not marked
        else:
            # A tool lists no spans in a project that only classifies, either.
            empty_is_answer = marks_spans or task[0].task is None
        if not empty_is_answer:
            documents = [replace(d, entities=None) if d.entities == () else d for d in documents]
        yield documents[0] if len(documents) == 1 else _merged(documents, findings)


def _tasks(votes: Sequence[Vote]) -> Iterable[list[Vote]]:
    tasks: dict[Hashable, list[Vote]] = defaultdict(list)
    repeats: Counter[Hashable] = Counter()
    for position, vote in enumerate(votes):
        document, task = vote.document, vote.task
        if vote.doccano and document.id:
            # A second record with this id in one file is a record of its own.
            repeats[document.id, document.source] += 1
            task = document.id, repeats[document.id, document.source]
        tasks[(task, document.text) if task else position].append(vote)
    return tasks.values()


def _merged(documents: list[Document], findings: list[Finding]) -> Document:
    """A span needs half of those who marked spans; a class needs more votes than any other."""
    first = documents[0]
    marked = [document.entities for document in documents if document.entities is not None]
    spans = Counter(span for entities in marked for span in entities)
    entities = tuple(sorted(span for span, count in spans.items() if 2 * count >= len(marked)))
    classes = Counter(d.label for d in documents if d.label is not None).most_common(2)
    tied = len(classes) == 2 and classes[0][1] == classes[1][1]
    outcomes = {
        "annotators tie on the class, so the record has none": tied,
        "a class that fewer annotators chose": len(classes) == 2 and not tied,
        "spans that under half of the annotators marked": len(entities) < len(spans),
    }
    for reason in filter(outcomes.get, outcomes):
        findings.append(Finding("left out", reason, first.source, first.line))
    reason = "annotators were merged: a span needs half of them, a class the most votes"
    findings.append(Finding("note", reason, first.source, first.line))
    label = classes[0][0] if classes and not tied else None
    return replace(first, label=label, entities=entities if marked else None)
