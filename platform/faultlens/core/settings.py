"""Everything that decides what a model is and how it is trained."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from faultlens.core.config import Config
from faultlens.core.document import Task

Family = Literal["pretrained", "scratch", "logreg", "svm", "gboost", "keywords", "glossary"]
Scheme = Literal["BIO", "BMES"]

HEADS: dict[Task, tuple[str, ...]] = {
    "ner": ("crf", "softmax", "span"),
    "causal": ("mean", "first", "max"),
}


class Settings(Config):
    preset: str
    recipe: Literal["best", "paper"] = "best"
    task: Task
    family: Family = "pretrained"
    seed: int = Field(0, ge=0, lt=2**32)

    encoder: str | None = None
    layers: int = Field(0, ge=0)
    """How many of the encoder's layers are kept, from the bottom. 0 keeps all."""
    frozen_layers: int = Field(0, ge=0)
    frozen_words: bool = True
    rmsnorm: bool = False
    swiglu: bool = False
    swiglu_multiple: int = Field(256, ge=1, le=16384)
    embedding_size: int = Field(128, ge=1)
    max_tokens: int = Field(256, ge=16)

    context: Literal["none", "bilstm", "gru", "transformer", "cnn"] = "none"
    context_size: int = Field(256, ge=1)
    context_layers: int = Field(1, ge=1)
    context_heads: int = Field(8, ge=1)
    positions: Literal["relative", "absolute"] = "relative"
    relative_k: int = Field(8, ge=1)

    head: Literal["crf", "softmax", "span", "mean", "first", "max"] = "mean"
    scheme: Scheme = "BIO"
    max_span: int = Field(8, ge=1, le=64)

    encoder_lr: float = Field(5e-5, gt=0)
    head_lr: float = Field(3e-3, gt=0)
    batch_size: int = Field(32, ge=1)
    epochs: int = Field(4, ge=1)
    warmup: float = Field(0.1, ge=0, lt=1)
    patience: int = Field(6, ge=1)
    dropout: float = Field(0.1, ge=0, lt=1)
    weight_decay: float = Field(0.01, ge=0)
    rdrop_alpha: float = Field(0.0, ge=0)

    regularization: float = Field(1.0, gt=0)
    ngrams: int = Field(1, ge=1, le=4)

    @model_validator(mode="after")
    def _head_suits_task(self) -> Self:
        if self.neural and self.head not in HEADS[self.task]:
            raise ValueError(
                f"head cannot be {self.head!r} for the {self.task} task. "
                f"Choose from: {', '.join(HEADS[self.task])}."
            )
        return self

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        attends = self.family == "scratch" and self.context == "transformer"
        if attends and self.embedding_size % self.context_heads:
            raise ValueError(
                f"context_heads cannot be {self.context_heads}: "
                f"it must divide embedding_size, {self.embedding_size}."
            )
        return self

    @property
    def neural(self) -> bool:
        return self.family in ("pretrained", "scratch")

    def applies(self, name: str) -> bool:
        """Whether changing that setting would change this model or its training."""
        pretrained = self.family == "pretrained"
        attends = self.neural and self.context == "transformer"
        match name:
            case "preset" | "recipe" | "task" | "family" | "seed":
                return True
            case "encoder" | "encoder_lr" | "layers" | "frozen_layers" | "rmsnorm" | "swiglu":
                return pretrained
            case "frozen_words":
                return pretrained and not self.frozen_layers
            case "swiglu_multiple":
                return pretrained and self.swiglu
            case "embedding_size":
                return self.family == "scratch"
            case "context_size":
                return self.neural and self.context != "none"
            case "context_layers" | "context_heads" | "positions":
                return attends
            case "relative_k":
                return attends and self.positions == "relative"
            case "scheme":
                return self.head in ("crf", "softmax")
            case "max_span":
                return self.head == "span"
            case "regularization":
                return self.family in ("logreg", "svm")
            case "ngrams":
                return self.family in ("logreg", "svm", "gboost")
        return self.neural

    def params(self) -> dict[str, Any]:
        """The settings that apply, flat."""
        values = self.model_dump(exclude={"task", "family"})
        return {name: value for name, value in values.items() if self.applies(name)}
