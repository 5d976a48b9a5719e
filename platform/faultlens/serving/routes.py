"""The HTTP interface. Everything is validated here, before it can join a batch."""

from collections.abc import Sequence

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, PlainTextResponse
from prometheus_client import CONTENT_TYPE_LATEST

from faultlens.core.document import Document, Task
from faultlens.core.results import Analysis, Models
from faultlens.serving.admission import Admission
from faultlens.serving.assets import ASSETS, asset_routes
from faultlens.serving.examples import REFUSALS, STARTING, answers
from faultlens.serving.failures import Answered
from faultlens.serving.guard import Guard
from faultlens.serving.messages import Batch, Pipeline, Report, Results
from faultlens.serving.meter import Metered
from faultlens.serving.page import page_routes
from faultlens.store.folder import Folder
from faultlens.store.reviews import Reviews

_FAILED = "The server could not answer this request. Its log says where it failed."


def make_api(pipeline: Pipeline, key_digest: str | None, home: Folder) -> FastAPI:
    # FastAPI's documentation pages would load their scripts from the internet.
    api = FastAPI(title="faultlens", version="1", docs_url=None, redoc_url=None)
    routers = (
        _analysis_routes(pipeline),
        _status_routes(pipeline),
        page_routes(pipeline, Reviews(home)),
        asset_routes(),
    )
    for router in routers:
        api.include_router(router)
    paths = {getattr(route, "path", "") for own in (api, *routers) for route in own.routes}
    # A request meets these from the last to the first.
    api.add_middleware(Answered, otherwise=HTTPException(500, _FAILED))
    api.add_middleware(Admission)
    api.add_middleware(Guard, key_digest=key_digest, public=frozenset(ASSETS))
    api.add_middleware(Metered, meter=pipeline.meter, routes=paths)

    @api.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        """As FastAPI's own answer, less its copy of the report."""
        detail = [
            {"loc": [ascii(p).strip("'") for p in e["loc"]], "msg": e["msg"], "type": e["type"]}
            for e in error.errors()[:20]
        ]
        return JSONResponse({"detail": detail}, 422)

    return api


def _analysis_routes(pipeline: Pipeline) -> APIRouter:
    router = APIRouter(responses=REFUSALS)

    @router.post("/v1/analyze", responses=answers("ner", "causal"))
    async def analyze(report: Report) -> Analysis:
        """Find the entities and the causal sentences of one report."""
        return (await pipeline.analyze(_documents([report])))[0]

    @router.post("/v1/analyze/batch")
    async def analyze_batch(batch: Batch) -> Results:
        """The same for several reports, in their order."""
        return Results(results=await pipeline.analyze(_documents(batch.documents)))

    async def alone(task: Task, report: Report) -> Analysis:
        if task not in pipeline.tasks:
            raise HTTPException(404, f"This server has no {task} model. Start it with --{task}.")
        return (await pipeline.analyze(_documents([report]), task))[0]

    @router.post("/v1/ner", responses=answers("ner"))
    async def ner(report: Report) -> Analysis:
        """Find one report's entities, without running the classifier."""
        return await alone("ner", report)

    @router.post("/v1/causal", responses=answers("causal"))
    async def causal(report: Report) -> Analysis:
        """Find one report's causal sentences, without running the entity model."""
        return await alone("causal", report)

    return router


def _status_routes(pipeline: Pipeline) -> APIRouter:
    router = APIRouter(responses=STARTING)

    @router.get("/v1/models")
    async def models() -> Models:
        """The versions that are answering."""
        return Models(**{task: stamp.ref for task, stamp in (await pipeline.stamps()).items()})

    @router.get("/healthz")
    async def health() -> dict[str, str]:
        """200 once every model is ready."""
        await pipeline.stamps()
        return {"status": "ok"}

    @router.get("/metrics", response_class=PlainTextResponse)
    async def metrics() -> Response:
        """The counts of all replicas, for Prometheus."""
        return Response(await pipeline.metrics(), media_type=CONTENT_TYPE_LATEST)

    return router


def _documents(reports: Sequence[Report]) -> list[Document]:
    return [
        Document(str(number) if report.id is None else report.id, report.text)
        for number, report in enumerate(reports, 1)
    ]
