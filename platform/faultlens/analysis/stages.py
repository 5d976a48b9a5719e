"""The steps from a report to its analysis. `Analyzer` chains them, and so does the server."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from faultlens.analysis.causes.records import cause_records
from faultlens.analysis.scoring import CAUSAL_FROM
from faultlens.core.document import Document, Language, Span, Task
from faultlens.core.results import Analysis, Causal, Entity, Models, Sentence
from faultlens.data.language import language_of, unreadable
from faultlens.data.sections import find_headings, is_bare_heading, sections_under
from faultlens.data.sentences import split_sentences
from faultlens.inference.model import Model
from faultlens.store.card import Band

# More digits would show the rounding noise of whatever else was in the batch.
_DIGITS = 4
_ABOUT_CAUSE = re.compile(r"(?i)\b(?:causes?|causal|contributing factors?)\b|原因")


@dataclass(frozen=True)
class Stamp:
    """What an analysis needs to know of a model that answered."""

    ref: str
    language: Language | None
    """`None` if it reads both."""
    notice: str | None

    @classmethod
    def of(cls, model: Model) -> "Stamp":
        card = model.card
        return cls(model.ref, None if card.bilingual else card.language, card.data.notice)


def outline(document: Document) -> list[Sentence]:
    sections = document.sections or sections_under(find_headings(document.text), document.text)
    sentences = []
    for start, end in split_sentences(document.text):
        page = _label_at(document.pages, start)
        sentences.append(
            Sentence(
                start=start,
                end=end,
                text=document.text[start:end],
                page=int(page) if page else None,
                section=_label_at(sections, start),
            )
        )
    return sentences


def annotate(model: Model, sentences: Sequence[Sentence]) -> None:
    """Add the model's answers: entities, or causal decisions and their cause records."""
    answers = model.predict([sentence.text for sentence in sentences])
    for sentence, answer in zip(sentences, answers, strict=True):
        if model.card.task == "ner":
            sentence.entities = [_entity(model, sentence, span) for span in answer]
        else:
            sentence.causal = _decide(sentence, answer, model.card.review)
            if sentence.flagged:
                sentence.causes = cause_records(sentence)


def conclude(
    document: Document, sentences: list[Sentence], stamps: Mapping[Task, Stamp]
) -> Analysis:
    """Put the report together, and say what in it the models could not read."""
    warnings = [
        f"Page {page} has no text layer, and was not read." for page in document.unread_pages
    ]
    warnings += [
        f"The column {name!r} was not read. Name every text column, as in --read text=A,B."
        for name in document.unread_columns
    ]
    for language in dict.fromkeys(stamp.language for stamp in stamps.values()):
        doubts = [
            (s, reason)
            for s in sentences
            if (reason := unreadable(s.text, language or language_of([s.text])))
        ]
        if doubts:
            warnings.append(
                f"{len(doubts)} of {len(sentences)} sentences could not be read: {doubts[0][1]}"
            )
        for sentence, reason in doubts:
            if sentence.causal and stamps["causal"].language == language:
                sentence.causal.decision, sentence.causal.reason = "review", reason
    return Analysis(
        id=document.id,
        group=document.group,
        source=document.source,
        text=document.text,
        models=Models(**{task: stamp.ref for task, stamp in stamps.items()}),
        sentences=sentences,
        notices=sorted({stamp.notice for stamp in stamps.values() if stamp.notice}),
        warnings=list(dict.fromkeys(warnings)),
    )


def _decide(sentence: Sentence, probability: float, band: Band | None) -> Causal:
    """Under a heading about cause a sentence needs no cue, so a classifier's no is not trusted."""
    causal = Causal(probability=round(probability, _DIGITS), decision="not_causal")
    heading = sentence.section or ""
    if is_bare_heading(sentence.text):
        return causal
    if probability >= CAUSAL_FROM:
        causal.decision = "causal"
    elif band and probability >= band.threshold:
        causal.decision = "review"
    elif _ABOUT_CAUSE.search(heading) and sentence.text.strip("# :：") != heading:
        causal.decision, causal.reason = "review", f"it is under the heading {heading!r}"
    return causal


def _entity(model: Model, sentence: Sentence, span: Span) -> Entity:
    text = sentence.text[span.start : span.end]
    return Entity(
        start=sentence.start + span.start,
        end=sentence.start + span.end,
        label=span.label,
        text=text,
        score=round(span.score or 0.0, _DIGITS),
        name=model.name_of(text),
    )


def _label_at(stretches: Sequence[Span], offset: int) -> str | None:
    index = bisect_right(stretches, offset, key=lambda span: span.start) - 1
    return stretches[index].label if index >= 0 and offset < stretches[index].end else None
