"""The front deployment: it splits sentences and sends them through NER, then the classifier."""

import asyncio
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from itertools import islice
from typing import Any

from fastapi import FastAPI
from ray.exceptions import RayActorError
from ray.serve.exceptions import BackPressureError, DeploymentUnavailableError
from ray.serve.handle import DeploymentHandle, DeploymentResponse

from faultlens.analysis.stages import Stamp, conclude, outline
from faultlens.core.document import Document, Task
from faultlens.core.results import Analysis
from faultlens.serving.admission import LONG_CHARACTERS, MAX_LONG_REQUESTS, Seats
from faultlens.serving.failures import busy, unavailable
from faultlens.serving.meter import Meter
from faultlens.serving.routes import make_api
from faultlens.serving.stage import SENTENCES
from faultlens.store.folder import Folder

_READY_SECONDS = 5
_PATIENCE_SECONDS = 30
_REPORT_SECONDS = 1


class Ingress:
    async def __init__(  # type: ignore[misc]
        self,
        stages: Mapping[Task, "DeploymentHandle[Any]"],
        ledger: "DeploymentHandle[Any]",
        key_digest: str | None,
        home: Folder,
    ) -> None:
        self._stages, self._ledger = stages, ledger
        self._key_digest = key_digest
        self._home = home
        self._long = Seats(MAX_LONG_REQUESTS)
        self.tasks = tuple(stages)
        self.meter = Meter()
        self._reporting = asyncio.create_task(self._keep_reporting())

    async def __del__(self) -> None:
        """Serve awaits this as it stops a replica. If it stops them all, the ledger has gone."""
        await self._report(seconds=0.5)

    def __serve_build_asgi_app__(self) -> FastAPI:
        return make_api(self, self._key_digest, self._home)

    async def analyze(
        self, documents: Sequence[Document], only: Task | None = None
    ) -> list[Analysis]:
        """A hop between deployments costs milliseconds, so a request's sentences go together."""
        is_long = sum(len(document.text) for document in documents) > LONG_CHARACTERS
        with self._long.taken() if is_long else nullcontext():
            counts, packed = await asyncio.to_thread(_outlined, documents)
            stamps: dict[Task, Stamp] = {}
            for task in (only,) if only else self.tasks:
                stamps[task], packed = await _annotated(self._stages[task], packed)
            analyses = await asyncio.to_thread(_concluded, documents, counts, packed, stamps)
        self.meter.analyses(analyses)
        return analyses

    async def stamps(self) -> dict[Task, Stamp]:
        return {
            task: await _ask(stage.stamp, seconds=_READY_SECONDS)
            for task, stage in self._stages.items()
        }

    async def metrics(self) -> bytes:
        await self._report()
        return await _ask(self._ledger.exposition, seconds=_READY_SECONDS)

    async def _report(self, seconds: float = _READY_SECONDS) -> None:
        if entries := self.meter.take():
            # No fault of the ledger's may end the reporting, or fail a request.
            with suppress(Exception):
                await _ask(self._ledger.add, entries, seconds=seconds)

    async def _keep_reporting(self) -> None:
        while True:
            await asyncio.sleep(_REPORT_SECONDS)
            await self._report()


def _outlined(documents: Sequence[Document]) -> tuple[list[int], bytes]:
    outlines = [outline(document) for document in documents]
    return list(map(len, outlines)), SENTENCES.dump_json([s for own in outlines for s in own])


def _concluded(
    documents: Sequence[Document], counts: Sequence[int], packed: bytes, stamps: dict[Task, Stamp]
) -> list[Analysis]:
    sentences = iter(SENTENCES.validate_json(packed))
    return [
        conclude(document, list(islice(sentences, count)), stamps)
        for document, count in zip(documents, counts, strict=True)
    ]


async def _annotated(stage: "DeploymentHandle[Any]", packed: bytes) -> tuple[Stamp, bytes]:
    """A request may take any time, but only for as long as the model has a replica."""
    answer = asyncio.create_task(_ask(stage.annotate, packed))
    try:
        while not (await asyncio.wait([answer], timeout=_PATIENCE_SECONDS))[0]:
            await _ask(stage.stamp, seconds=_PATIENCE_SECONDS)
        return answer.result()
    finally:
        answer.cancel()


async def _ask(method: Any, *arguments: object, seconds: float | None = None) -> Any:
    """A call whose replica dies is made once more. Never again, as it may be what killed it."""
    try:
        async with asyncio.timeout(seconds):
            with suppress(RayActorError):
                return await _result(method.remote(*arguments))
            return await _result(method.remote(*arguments))
    except BackPressureError:
        raise busy() from None
    except (RayActorError, DeploymentUnavailableError, TimeoutError):
        raise unavailable() from None


async def _result(response: "DeploymentResponse[Any]") -> Any:
    try:
        return await response
    except asyncio.CancelledError:
        response.cancel()
        raise
