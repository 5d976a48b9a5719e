"""The HTTP interface. Everything is validated here, before it can join a batch."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Protocol, Self

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field, model_validator

from faultlens.analysis.stages import Stamp
from faultlens.core.config import Config
from faultlens.core.document import Document, Task
from faultlens.core.results import Analysis, Models
from faultlens.serving.guard import Guard

MAX_CHARACTERS = 1_000_000
MAX_REPORTS = 1000
_EXAMPLE = "The feedwater pump tripped because its seal was worn."


class Report(Config):
    id: Annotated[str, Field(max_length=1000, coerce_numbers_to_str=True)] | None = None
    text: str = Field(max_length=MAX_CHARACTERS, examples=[_EXAMPLE])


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
    async def analyze(self, documents: Sequence[Document]) -> list[Analysis]: ...

    async def stamps(self) -> Mapping[Task, Stamp]: ...

    async def ready(self) -> bool: ...


def make_api(pipeline: Pipeline, key_digest: str | None) -> FastAPI:
    # FastAPI's documentation pages would load their scripts from the internet.
    api = FastAPI(title="faultlens", version="1", docs_url=None, redoc_url=None)
    api.add_middleware(Guard, key_digest=key_digest)

    @api.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        """As FastAPI's own answer, less its copy of the report."""
        detail = [
            {"loc": [ascii(p).strip("'") for p in e["loc"]], "msg": e["msg"], "type": e["type"]}
            for e in error.errors()[:20]
        ]
        return JSONResponse({"detail": detail}, 422)

    @api.post("/v1/analyze")
    async def analyze(report: Report) -> Analysis:
        """Find the entities and the causal sentences of one report."""
        return (await pipeline.analyze(_documents([report])))[0]

    @api.post("/v1/analyze/batch")
    async def analyze_batch(batch: Batch) -> Results:
        """The same for several reports, in their order."""
        return Results(results=await pipeline.analyze(_documents(batch.documents)))

    @api.get("/v1/models")
    async def models() -> Models:
        """The versions that are answering."""
        return Models(**{task: stamp.ref for task, stamp in (await pipeline.stamps()).items()})

    @api.get("/healthz")
    async def health() -> dict[str, str]:
        """200 once every model is ready."""
        if not await pipeline.ready():
            raise HTTPException(503, "The models are loading.")
        return {"status": "ok"}

    return api


def _documents(reports: Sequence[Report]) -> list[Document]:
    return [
        Document(str(number) if report.id is None else report.id, report.text)
        for number, report in enumerate(reports, 1)
    ]
