"""The analysis of a report, as Python, the command line and HTTP all give it."""

from typing import Literal

from pydantic import BaseModel, Field

Decision = Literal["causal", "review", "not_causal"]


def _absent(value: object) -> bool:
    return value is None or value == []


class Entity(BaseModel):
    start: int
    end: int
    label: str
    text: str
    score: float
    name: str | None = Field(default=None, exclude_if=_absent)
    """Its canonical name, if a glossary found it."""


class Causal(BaseModel):
    probability: float
    decision: Decision
    reason: str | None = Field(default=None, exclude_if=_absent)
    """Why the sentence needs review, where its probability is not the reason."""


class Sentence(BaseModel):
    """Offsets, its entities' too, are into the report's text. A task with no model gives `None`."""

    start: int
    end: int
    text: str
    page: int | None = Field(default=None, exclude_if=_absent)
    section: str | None = Field(default=None, exclude_if=_absent)
    entities: list[Entity] | None = None
    causal: Causal | None = None


class Models(BaseModel):
    """The versions that answered."""

    ner: str | None = None
    causal: str | None = None


class Analysis(BaseModel):
    id: str
    source: str | None = Field(default=None, exclude_if=_absent)
    text: str
    models: Models
    sentences: list[Sentence]
    notices: list[str] = Field(default=[], exclude_if=_absent)
    """What to know about the models, such as that their training data is synthetic."""
    warnings: list[str] = Field(default=[], exclude_if=_absent)
    """The parts of this report that could not be read."""
