"""The routes that only the web page calls. They are no part of the stable interface."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Annotated

from fastapi import APIRouter, Body, HTTPException, Query, Request, Response
from fastapi.responses import JSONResponse
from pydantic import Field, StrictBool

from faultlens.analysis.audit import Recall, Tally, recall
from faultlens.core.config import Config
from faultlens.core.document import Document
from faultlens.core.errors import FaultlensError
from faultlens.data.options import ReadOptions
from faultlens.data.reports import Unreadable
from faultlens.data.splits import text_group
from faultlens.serving.guard import UPLOAD
from faultlens.serving.messages import MAX_CHARACTERS, Pipeline, Report
from faultlens.serving.uploads import read_upload
from faultlens.serving.views import report_view
from faultlens.store.reviews import Reviews


class Verdict(Config):
    report: str = Field(min_length=1, max_length=MAX_CHARACTERS)
    text: str = Field(pattern=r"\S", max_length=MAX_CHARACTERS)
    causal: StrictBool | None


def page_routes(pipeline: Pipeline, reviews: Reviews) -> APIRouter:
    router = APIRouter(include_in_schema=False)
    # PDFium is not safe in two threads, and one file at a time also bounds the memory.
    reader = ThreadPoolExecutor(1)

    async def shown(documents: Sequence[Document], unread: Sequence[Unreadable] = ()) -> Response:
        analyses = await pipeline.analyze(documents)
        problems = [f"{file.source}: {file.reason}" for file in unread]
        return await asyncio.to_thread(
            lambda: JSONResponse({"reports": list(map(report_view, analyses)), "unread": problems})
        )

    @router.post("/page/text")
    async def text(report: Report) -> Response:
        group = f"pasted-{text_group(report.text)}"
        return await shown([Document(report.id or group, report.text, group)])

    @router.post(UPLOAD)
    async def upload(
        request: Request,
        name: Annotated[str, Query(min_length=1, max_length=1000)],
        columns: str = "",
    ) -> Response:
        # No form can send this type, whichever headers an old browser leaves out.
        if request.headers.get("content-type") != "application/octet-stream":
            raise HTTPException(415, "Send the file's bytes as application/octet-stream.")
        options = ReadOptions(text=columns.strip() or None)
        read = reader.submit(read_upload, name, await request.body(), options)
        return await shown(*await asyncio.wrap_future(read))

    @router.put("/page/answer", status_code=204)
    def answer(verdict: Verdict) -> None:
        try:
            reviews.add(verdict.report, verdict.text, verdict.causal)
        except OSError as error:
            raise HTTPException(507, f"The server cannot write to its home: {error}") from None

    @router.post("/page/answered")
    def answered(keys: Annotated[list[str], Body()]) -> dict[str, bool]:
        try:
            return reviews.among(keys)
        except (OSError, FaultlensError) as error:
            raise HTTPException(503, f"The server cannot read earlier answers: {error}") from None

    @router.post("/page/recall")
    def estimate(tally: Tally) -> Recall:
        return recall(tally)

    return router
