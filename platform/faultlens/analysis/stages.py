"""The steps from a report to its analysis. `Analyzer` chains them, and so does the server."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from faultlens.analysis.scoring import CAUSAL_FROM
from faultlens.core.document import Document, Language, Span, Task
from faultlens.core.results import Analysis, Causal, Entity, Models, Sentence
from faultlens.data.language import unreadable
from faultlens.data.sentences import split_sentences
from faultlens.inference.model import Model

# More digits would show the rounding noise of whatever else was in the batch.
_DIGITS = 4


@dataclass(frozen=True)
class Stamp:
    """What an analysis needs to know of a model that answered."""

    ref: str
    language: Language
    notice: str | None

    @classmethod
    def of(cls, model: Model) -> "Stamp":
        return cls(model.ref, model.card.language, model.card.data.notice)


def outline(document: Document) -> list[Sentence]:
    sentences = []
    for start, end in split_sentences(document.text):
        page = _label_at(document.pages, start)
        sentences.append(
            Sentence(
                start=start,
                end=end,
                text=document.text[start:end],
                page=int(page) if page else None,
                section=_label_at(document.sections, start),
            )
        )
    return sentences


def annotate(model: Model, sentences: Sequence[Sentence]) -> None:
    """Add the model's answers: entities, or causal decisions."""
    answers = model.predict([sentence.text for sentence in sentences])
    for sentence, answer in zip(sentences, answers, strict=True):
        if model.card.task == "ner":
            sentence.entities = [_entity(sentence, span) for span in answer]
        else:
            sentence.causal = Causal(
                probability=round(answer, _DIGITS),
                decision="causal" if answer >= CAUSAL_FROM else "not_causal",
            )


def conclude(
    document: Document, sentences: list[Sentence], stamps: Mapping[Task, Stamp]
) -> Analysis:
    """Put the report together, and say what in it the models could not read."""
    warnings = [
        f"Page {page} has no text layer, and was not read." for page in document.unread_pages
    ]
    for language in sorted({stamp.language for stamp in stamps.values()}):
        doubts = [(s, reason) for s in sentences if (reason := unreadable(s.text, language))]
        if doubts:
            warnings.append(
                f"{len(doubts)} of {len(sentences)} sentences could not be read: {doubts[0][1]}"
            )
        for sentence, reason in doubts:
            if sentence.causal and stamps["causal"].language == language:
                sentence.causal.decision, sentence.causal.reason = "review", reason
    return Analysis(
        id=document.id,
        source=document.source,
        text=document.text,
        models=Models(**{task: stamp.ref for task, stamp in stamps.items()}),
        sentences=sentences,
        notices=sorted({stamp.notice for stamp in stamps.values() if stamp.notice}),
        warnings=warnings,
    )


def _entity(sentence: Sentence, span: Span) -> Entity:
    return Entity(
        start=sentence.start + span.start,
        end=sentence.start + span.end,
        label=span.label,
        text=sentence.text[span.start : span.end],
        score=round(span.score or 0.0, _DIGITS),
    )


def _label_at(stretches: Sequence[Span], offset: int) -> str | None:
    index = bisect_right(stretches, offset, key=lambda span: span.start) - 1
    return stretches[index].label if index >= 0 and offset < stretches[index].end else None
