"""The front deployment: it splits sentences and sends them through NER, then the classifier."""

import asyncio
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

from fastapi import FastAPI, HTTPException
from ray.serve.exceptions import BackPressureError
from ray.serve.handle import DeploymentHandle

from faultlens.analysis.stages import Stamp, conclude, outline
from faultlens.core.document import Document, Task
from faultlens.core.results import Analysis
from faultlens.serving.routes import make_api
from faultlens.store.folder import Folder

RETRY_AFTER_SECONDS = 1
_READY_SECONDS = 2


class Ingress:
    def __init__(
        self, stages: Mapping[Task, "DeploymentHandle[Any]"], key_digest: str | None, home: Folder
    ) -> None:
        self._stages = stages
        self._key_digest = key_digest
        self._home = home
        self.tasks = tuple(stages)

    def __serve_build_asgi_app__(self) -> FastAPI:
        return make_api(self, self._key_digest, self._home)

    async def analyze(
        self, documents: Sequence[Document], only: Task | None = None
    ) -> list[Analysis]:
        """A hop between deployments costs milliseconds, so a request's sentences go together."""
        outlines = await asyncio.to_thread(lambda: [outline(each) for each in documents])
        sentences = [sentence for sentences in outlines for sentence in sentences]
        stamps: dict[Task, Stamp] = {}
        try:
            for task in (only,) if only else self.tasks:
                stamps[task], sentences = await self._stages[task].annotate.remote(sentences)
        except BackPressureError:
            retry = {"Retry-After": str(RETRY_AFTER_SECONDS)}
            raise HTTPException(429, "The server is busy. Try again.", retry) from None
        answered = iter(sentences)
        return await asyncio.to_thread(
            lambda: [
                conclude(document, list(islice(answered, len(own))), stamps)
                for document, own in zip(documents, outlines, strict=True)
            ]
        )

    async def stamps(self) -> dict[Task, Stamp]:
        return {task: await stage.stamp.remote() for task, stage in self._stages.items()}

    async def ready(self) -> bool:
        try:
            await asyncio.wait_for(self.stamps(), _READY_SECONDS)
        except TimeoutError:
            return False
        return True
