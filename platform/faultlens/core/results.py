"""The analysis of a report, as Python, the command line and HTTP all give it."""

from typing import Literal

from pydantic import BaseModel, Field

Decision = Literal["causal", "review", "not_causal"]
Status = Literal["stated", "negated", "unknown"]


def _absent(value: object) -> bool:
    return value is None or value == []


class Passage(BaseModel):
    start: int
    end: int
    text: str


class Entity(BaseModel):
    start: int
    end: int
    label: str
    text: str
    score: float
    name: str | None = Field(default=None, exclude_if=_absent)
    """Its canonical name, if a glossary found it."""

    def __str__(self) -> str:
        return f"{self.name or self.text} ({self.label})"


class Causal(BaseModel):
    probability: float
    decision: Decision
    reason: str | None = Field(default=None, exclude_if=_absent)
    """Why the sentence needs review, where its probability is not the reason."""


class Part(Passage):
    """A cause or an effect, and the entities inside it."""

    entities: list[Entity]


class Cause(BaseModel):
    """One link from a cause to an effect. A part that the rules cannot place is `None`."""

    status: Status
    """Whether the sentence states the link, denies it, or says that the cause is unknown."""
    hypothetical: bool
    """Whether it tells what could happen, and not what did."""
    cue: Passage
    cause: Part | None
    effect: Part | None

    @property
    def standing(self) -> str:
        return "hypothetical" if self.hypothetical and self.status == "stated" else self.status

    def __str__(self) -> str:
        cause, effect = (part.text if part else "?" for part in (self.cause, self.effect))
        return f"{self.standing}: {cause} → {effect}"


class Sentence(BaseModel):
    """Offsets, its entities' too, are into the report's text. A task with no model gives `None`."""

    start: int
    end: int
    text: str
    page: int | None = Field(default=None, exclude_if=_absent)
    section: str | None = Field(default=None, exclude_if=_absent)
    entities: list[Entity] | None = None
    causal: Causal | None = None
    causes: list[Cause] = Field(default=[], exclude_if=_absent)

    @property
    def flagged(self) -> bool:
        return self.causal is not None and self.causal.decision != "not_causal"


class Models(BaseModel):
    """The versions that answered."""

    ner: str | None = None
    causal: str | None = None

    def __str__(self) -> str:
        return ", ".join(ref for _, ref in self if ref)


class Analysis(BaseModel):
    id: str
    group: str | None = Field(default=None, exclude_if=_absent)
    source: str | None = Field(default=None, exclude_if=_absent)
    text: str
    models: Models
    sentences: list[Sentence]
    notices: list[str] = Field(default=[], exclude_if=_absent)
    """What to know about the models, such as that their training data is synthetic."""
    warnings: list[str] = Field(default=[], exclude_if=_absent)
    """The parts of this report that could not be read."""
