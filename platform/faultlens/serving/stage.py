"""A deployment of one model. It batches across requests, and follows the live version."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor

import ray
from ray import serve

from faultlens.analysis.stages import Stamp, annotate
from faultlens.core.results import Sentence
from faultlens.inference.model import Model
from faultlens.store.folder import Folder
from faultlens.store.registry import Registry

_BATCH_CHARACTERS = 16_000
_FOLLOW_SECONDS = 1.0

_log = logging.getLogger("ray.serve")


def _characters(requests: list[list[Sentence]]) -> int:
    """Serve refuses a request larger than a batch, so a long one counts as exactly a batch."""
    sizes = (sum(len(sentence.text) for sentence in request) for request in requests)
    return sum(min(max(size, 1), _BATCH_CHARACTERS) for size in sizes)


class Stage:
    async def __init__(self, home: Folder, ref: str) -> None:  # type: ignore[misc]
        self._registry, self._ref = Registry(home), ref
        cpus = ray.get_runtime_context().get_assigned_resources().get("CPU", 1)
        self._threads = max(int(cpus), 1)
        self._model = Model.load(self._registry.resolve(ref), self._threads)
        # Off the event loop, so that health checks are answered during a long request.
        self._worker = ThreadPoolExecutor(1)
        self._following = asyncio.create_task(self._follow())

    async def stamp(self) -> Stamp:
        return Stamp.of(self._model)

    # No waiting: requests gather while the last batch runs, and a lone one goes at once.
    @serve.batch(
        max_batch_size=_BATCH_CHARACTERS, batch_wait_timeout_s=0, batch_size_fn=_characters
    )
    async def annotate(self, requests: list[list[Sentence]]) -> list[tuple[Stamp, list[Sentence]]]:
        model = self._model
        sentences = [sentence for request in requests for sentence in request]
        await asyncio.wrap_future(self._worker.submit(annotate, model, sentences))
        return [(Stamp.of(model), request) for request in requests]

    async def _follow(self) -> None:
        """The old version answers until the new one has loaded, and for good if it will not."""
        reported = None
        while True:
            await asyncio.sleep(_FOLLOW_SECONDS)
            try:
                live = await asyncio.to_thread(self._registry.resolve, self._ref)
                if live.ref != self._model.ref:
                    self._model = await asyncio.to_thread(Model.load, live, self._threads)
            except Exception as error:
                if str(error) != reported:
                    _log.error("Still serving %s: %s", self._model.ref, error)
                reported = str(error)
                await asyncio.sleep(10 * _FOLLOW_SECONDS)
