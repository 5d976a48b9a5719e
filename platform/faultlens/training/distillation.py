"""More training records for a student: text that its teacher has labelled.

A student learns from answers alone, so its tokenizer, width and head can differ from the teacher's.
"""

import random
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from faultlens.analysis.scoring import CAUSAL_FROM, answer
from faultlens.core.document import CAUSAL, NOT_CAUSAL, Document, Language, Span, Task
from faultlens.data.language import unreadable
from faultlens.data.sentences import split_sentences
from faultlens.data.splits import group_key, plain, text_group
from faultlens.encoding.words import word_bounds
from faultlens.inference.predictor import Predictor

# The share of variants in which it is an entity that changes, for another of its label.
MENTIONS = 0.5


def fresh_sentences(
    reports: Iterable[Document],
    known: Sequence[Document],
    held: Sequence[Document],
    language: Language,
) -> Iterator[Document]:
    """Each readable sentence once, less those `known` and those of a report `held` out."""
    barred = set(map(group_key, held))
    seen = {plain(sentence.text) for sentence in _sentences([*known, *held])}
    for sentence in _sentences(reports):
        text = plain(sentence.text)
        if not (
            text in seen or group_key(sentence) in barred or unreadable(sentence.text, language)
        ):
            seen.add(text)
            yield sentence


def variants(records: Sequence[Document], seed: int) -> Iterator[Document]:
    """Without end: sentences in which a stretch has given way to one from another sentence."""
    chance = random.Random(seed)
    mentions = defaultdict(list)
    for record in records:
        for span in record.entities or ():
            mentions[span.label].append(record.text[span.start : span.end])
    sentences = [sentence for sentence in _sentences(records) if word_bounds(sentence.text)]

    def stretch(text: str) -> tuple[int, int]:
        words = word_bounds(text)
        length = chance.randint(1, max(len(words) // 2, 1))
        first = chance.randint(0, len(words) - length)
        return words[first][0], words[first + length - 1][1]

    while True:
        sentence = chance.choice(sentences)
        if sentence.entities and chance.random() < MENTIONS:
            span = chance.choice(sentence.entities)
            start, end, other = span.start, span.end, chance.choice(mentions[span.label])
        else:
            donor = chance.choice(sentences).text
            (start, end), other = stretch(sentence.text), donor[slice(*stretch(donor))]
        yield replace(sentence, text=sentence.text[:start] + other + sentence.text[end:])


def labelled(teacher: Predictor, task: Task, sentences: Sequence[Document]) -> list[Document]:
    pairs = zip(sentences, answer(teacher, task, sentences), strict=True)
    if task == "ner":
        return [
            replace(sentence, entities=tuple(Span(s.start, s.end, s.label) for s in spans))
            for sentence, spans in pairs
        ]
    return [
        replace(sentence, label=CAUSAL if chance >= CAUSAL_FROM else NOT_CAUSAL, probability=chance)
        for sentence, chance in pairs
    ]


def _sentences(records: Iterable[Document]) -> Iterator[Document]:
    """Each stays in its record's group, and keeps the entities that lie within it."""
    for record in records:
        group = record.group or text_group(record.text)
        for start, end in split_sentences(record.text):
            inside = (s for s in record.entities or () if start <= s.start and s.end <= end)
            entities = tuple(span.shifted(-start) for span in inside)
            yield Document(record.id, record.text[start:end], group, entities=entities)
