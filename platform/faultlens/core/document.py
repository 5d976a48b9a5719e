"""Text and character spans: the one representation of data. Offsets count code points."""

from dataclasses import dataclass
from typing import Literal

Task = Literal["ner", "causal"]
Language = Literal["en", "zh"]

CAUSAL = "1"
NOT_CAUSAL = "0"
# By default, the share of causal sentences that `causal` and `review` should together find.
RECALL = 0.97


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """`text[start:end]` and what it is. Only a prediction has a score."""

    start: int
    end: int
    label: str
    score: float | None = None

    def shifted(self, offset: int) -> "Span":
        return Span(self.start + offset, self.end + offset, self.label, self.score)


@dataclass(frozen=True, slots=True)
class Document:
    """A report, or a labelled record. `None` means that nobody labelled it for that task."""

    id: str
    text: str
    group: str | None = None
    """Records of one group, such as the sentences of a report, are never split apart."""
    label: str | None = None
    entities: tuple[Span, ...] | None = None
    source: str | None = None
    """The file that it was read from."""
    line: int | None = None
    pages: tuple[Span, ...] = ()
    """The stretch of text on each page, labelled with the page's number."""
    sections: tuple[Span, ...] = ()
    """The stretch of text under each heading, labelled with the heading."""
    unread_pages: tuple[int, ...] = ()
    """Pages that have no text layer."""
    unread_columns: tuple[str, ...] = ()
    """Other columns of its row that hold prose, when nobody said which to read."""
    probability: float | None = None
    """That it is causal, when a model gave its label."""


@dataclass(frozen=True, slots=True)
class Teacher:
    """The model that labelled some of a student's training records."""

    ref: str
    records: int
    groups: frozenset[str]
    """The hashed groups that it trained on, which its student has as good as seen."""


@dataclass(frozen=True, slots=True)
class Dataset:
    """Checked data for one task. Causal labels are `CAUSAL` or `NOT_CAUSAL`."""

    task: Task
    train: tuple[Document, ...]
    dev: tuple[Document, ...]
    labels: tuple[str, ...]
    language: Language
    source: str
    """The data's file or corpus name, without its folder."""
    fingerprint: str
    """A hash of both splits' texts and labels."""
    notice: str | None = None
    """What anyone who reads a model's answers must know about its training data."""
    teacher: Teacher | None = None
