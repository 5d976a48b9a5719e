"""Answers for labelled records, split into sentences as in use, and their counts."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from faultlens.core.document import CAUSAL, Document, Span, Task
from faultlens.core.scores import Counts
from faultlens.data.sentences import split_sentences
from faultlens.inference.predictor import Predictor

CAUSAL_FROM = 0.5
_RECORDS_AT_ONCE = 2048


def answer(predictor: Predictor, task: Task, documents: Sequence[Document]) -> list[Any]:
    """For each record, its spans, or the probability of its most causal sentence."""
    answers: list[Any] = []
    for first in range(0, len(documents), _RECORDS_AT_ONCE):
        texts = [document.text for document in documents[first : first + _RECORDS_AT_ONCE]]
        bounds = [split_sentences(text) for text in texts]
        sentences = [t[start:end] for t, b in zip(texts, bounds, strict=True) for start, end in b]
        found = iter(predictor.predict(sentences))
        for record in bounds:
            if task == "ner":
                answers.append([span.shifted(start) for start, _ in record for span in next(found)])
            else:
                answers.append(max((next(found) for _ in record), default=0.0))
    return answers


def count(task: Task, document: Document, given: Any) -> dict[str, Counts]:
    """One record's counts by label. An entity is correct only if its edges and label all are."""
    if task == "causal":
        gold, said = document.label == CAUSAL, given >= CAUSAL_FROM
        return {"causal": Counts(int(gold and said), int(said > gold), int(gold > said))}
    truth = set(document.entities or ())
    found = {Span(span.start, span.end, span.label) for span in given}
    counts: dict[str, Counts] = defaultdict(Counts)
    for span in truth | found:
        hit = span in truth and span in found
        counts[span.label] += Counts(int(hit), int(span not in truth), int(span not in found))
    return counts


def score(predictor: Predictor, task: Task, documents: Sequence[Document]) -> Counts:
    answers = zip(documents, answer(predictor, task, documents), strict=True)
    return sum((c for pair in answers for c in count(task, *pair).values()), Counts())
