"""Batches across requests, first come first served.

`serve.batch` sends a request that does not fit to the back of its queue, lets a long one hold up
all others, and fails a whole batch for one of its requests.
"""

import asyncio
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass, field

from faultlens.analysis.stages import annotate
from faultlens.core.results import Sentence
from faultlens.inference.model import Model


@dataclass
class _Piece:
    model: Model
    sentences: list[Sentence] = field(default_factory=list)
    characters: int = 0
    done: Future[None] = field(default_factory=Future)


class Batcher:
    def __init__(self, characters: int) -> None:
        """Pieces gather while the last batch runs, so a lone request waits for nothing."""
        self._characters = characters
        self._waiting: deque[_Piece] = deque()
        # Off the event loop, so that health checks are answered during a long request.
        self._worker = ThreadPoolExecutor(1)

    async def annotate(self, model: Model, sentences: Sequence[Sentence]) -> None:
        """A long request queues again for each piece, so that others get their turns between."""
        for piece in self._pieces(model, sentences):
            self._waiting.append(piece)
            self._worker.submit(lambda: _answer(self._batch()))
            await asyncio.wrap_future(piece.done)

    def _pieces(self, model: Model, sentences: Sequence[Sentence]) -> Iterator[_Piece]:
        piece = _Piece(model)
        # Sentences of like length pad least.
        for sentence in sorted(sentences, key=lambda sentence: len(sentence.text)):
            if piece.sentences and piece.characters + len(sentence.text) > self._characters:
                yield piece
                piece = _Piece(model)
            piece.sentences.append(sentence)
            piece.characters += len(sentence.text)
        if piece.sentences:
            yield piece

    def _batch(self) -> list[_Piece]:
        batch: list[_Piece] = []
        room = self._characters
        while self._waiting:
            piece = self._waiting[0]
            if batch and (piece.characters > room or piece.model is not batch[0].model):
                break
            # A piece is cancelled when its caller has gone.
            if self._waiting.popleft().done.set_running_or_notify_cancel():
                batch.append(piece)
                room -= piece.characters
        return batch


def _answer(batch: Sequence[_Piece]) -> None:
    if not batch:
        return
    try:
        annotate(batch[0].model, [sentence for piece in batch for sentence in piece.sentences])
    # A panic in a tokenizer is no `Exception`, and would leave its callers waiting for good.
    except BaseException as error:
        if len(batch) == 1:
            batch[0].done.set_exception(error)
        else:
            for piece in batch:
                _answer([piece])
    else:
        for piece in batch:
            piece.done.set_result(None)
