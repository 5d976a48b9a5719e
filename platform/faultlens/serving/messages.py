"""What a request may hold, and what the routes ask of the models behind them."""

from collections.abc import Collection, Mapping, Sequence
from typing import Annotated, Protocol, Self

from pydantic import BaseModel, Field, model_validator

from faultlens.analysis.stages import Stamp
from faultlens.core.config import Config
from faultlens.core.document import Document, Task
from faultlens.core.results import Analysis
from faultlens.serving.meter import Meter

MAX_CHARACTERS = 1_000_000
MAX_REPORTS = 1000
EXAMPLE = "The feedwater pump tripped because its seal was worn."


class Report(Config):
    id: Annotated[str, Field(max_length=1000, coerce_numbers_to_str=True)] | None = None
    text: str = Field(max_length=MAX_CHARACTERS, examples=[EXAMPLE])


class Batch(Config):
    documents: list[Report] = Field(max_length=MAX_REPORTS)

    @model_validator(mode="after")
    def _within_limit(self) -> Self:
        if sum(len(report.text) for report in self.documents) > MAX_CHARACTERS:
            raise ValueError(f"a batch can hold {MAX_CHARACTERS:,} characters; split it")
        return self


class Results(BaseModel):
    results: list[Analysis]


class Pipeline(Protocol):
    meter: Meter

    @property
    def tasks(self) -> Collection[Task]: ...

    async def analyze(
        self, documents: Sequence[Document], only: Task | None = None
    ) -> list[Analysis]: ...

    async def stamps(self) -> Mapping[Task, Stamp]: ...

    async def metrics(self) -> bytes: ...
