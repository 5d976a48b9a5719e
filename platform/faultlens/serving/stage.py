"""A deployment of one model. It batches across requests, and follows the live version."""

import asyncio
import os
from contextlib import suppress
from typing import Any

import ray
from pydantic import TypeAdapter
from ray.serve.handle import DeploymentHandle

from faultlens.analysis.stages import Stamp
from faultlens.core.results import Sentence
from faultlens.inference.model import Model
from faultlens.serving.batcher import Batcher
from faultlens.serving.failures import log_failure
from faultlens.serving.follower import Follower
from faultlens.serving.messages import EXAMPLE
from faultlens.store.folder import Folder
from faultlens.store.registry import Registry, Version

# Sentences travel as JSON, which is quicker than pickle, and which the ingress need not unpack.
SENTENCES = TypeAdapter(list[Sentence])
# A CPU gains little from more. It would gather every caller's report into one batch, and the other
# model would stand idle until that was done.
_CHARACTERS_PER_THREAD = 4_000
_CHARACTERS_ON_GPU = 64_000
_FOLLOW_SECONDS = 1.0


class Stage:
    async def __init__(  # type: ignore[misc]
        self, home: Folder, ref: str, ledger: "DeploymentHandle[Any]"
    ) -> None:
        given = ray.get_runtime_context().get_assigned_resources()
        self._threads = max(int(given.get("CPU", 1)), 1)
        # The tokenizer's pool would be as large as the host.
        os.environ["RAYON_NUM_THREADS"] = str(self._threads)
        self._batcher = Batcher(
            _CHARACTERS_ON_GPU if given.get("GPU") else _CHARACTERS_PER_THREAD * self._threads
        )
        self._ledger = ledger
        self._follower = await asyncio.to_thread(Follower, Registry(home), ref, self.load)
        self._following = asyncio.create_task(self._follow())

    def load(self, version: Version) -> Model:
        """A version is loaded once it has answered, which also spares a caller its warming up."""
        model = Model.load(version, self._threads)
        model.predict([EXAMPLE])
        return model

    async def stamp(self) -> Stamp:
        return Stamp.of(self._follower.model)

    async def annotate(self, packed: bytes) -> tuple[Stamp, bytes]:
        """One version answers the whole request, even if another goes live meanwhile."""
        model = self._follower.model
        try:
            sentences = SENTENCES.validate_json(packed)
            await self._batcher.annotate(model, sentences)
            return Stamp.of(model), SENTENCES.dump_json(sentences)
        except Exception as error:
            log_failure(model.ref, error)
        # Ray logs what is raised here, so it is raised where it has no tie to the first error.
        raise RuntimeError(f"{model.ref} could not answer.")

    async def _follow(self) -> None:
        while not self._follower.pinned:
            await asyncio.sleep(_FOLLOW_SECONDS)
            if refused := await asyncio.to_thread(self._follower.refresh):
                with suppress(Exception):
                    await asyncio.wait_for(self._ledger.load_failed.remote(refused), 5)
