"""The HTTP interface. Everything is validated here, before it can join a batch."""

from collections.abc import Sequence

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from faultlens.core.document import Document, Task
from faultlens.core.results import Analysis, Models
from faultlens.serving.assets import ASSETS, asset_routes
from faultlens.serving.examples import answers
from faultlens.serving.guard import Guard
from faultlens.serving.messages import Batch, Pipeline, Report, Results
from faultlens.serving.page import page_routes
from faultlens.store.folder import Folder
from faultlens.store.reviews import Reviews


def make_api(pipeline: Pipeline, key_digest: str | None, home: Folder) -> FastAPI:
    # FastAPI's documentation pages would load their scripts from the internet.
    api = FastAPI(title="faultlens", version="1", docs_url=None, redoc_url=None)
    api.add_middleware(Guard, key_digest=key_digest, public=frozenset(ASSETS))
    api.include_router(asset_routes())
    api.include_router(page_routes(pipeline, Reviews(home)))

    @api.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        """As FastAPI's own answer, less its copy of the report."""
        detail = [
            {"loc": [ascii(p).strip("'") for p in e["loc"]], "msg": e["msg"], "type": e["type"]}
            for e in error.errors()[:20]
        ]
        return JSONResponse({"detail": detail}, 422)

    @api.post("/v1/analyze", responses=answers("ner", "causal"))
    async def analyze(report: Report) -> Analysis:
        """Find the entities and the causal sentences of one report."""
        return (await pipeline.analyze(_documents([report])))[0]

    @api.post("/v1/analyze/batch")
    async def analyze_batch(batch: Batch) -> Results:
        """The same for several reports, in their order."""
        return Results(results=await pipeline.analyze(_documents(batch.documents)))

    async def alone(task: Task, report: Report) -> Analysis:
        if task not in pipeline.tasks:
            raise HTTPException(404, f"This server has no {task} model. Start it with --{task}.")
        return (await pipeline.analyze(_documents([report]), task))[0]

    @api.post("/v1/ner", responses=answers("ner"))
    async def ner(report: Report) -> Analysis:
        """Find one report's entities, without running the classifier."""
        return await alone("ner", report)

    @api.post("/v1/causal", responses=answers("causal"))
    async def causal(report: Report) -> Analysis:
        """Find one report's causal sentences, without running the entity model."""
        return await alone("causal", report)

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
