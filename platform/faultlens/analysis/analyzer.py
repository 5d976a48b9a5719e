"""Analysis in this process, with no server."""

from collections.abc import Iterable, Iterator, Sequence

from faultlens.analysis.stages import Stamp, annotate, conclude, outline
from faultlens.core.document import Document
from faultlens.core.results import Analysis
from faultlens.inference.model import Model

# Reports are pooled up to this many characters, so that batches find sentences of like length.
_POOL = 100_000
# What a report costs in the pool however short it is.
_OVERHEAD = 50


class Analyzer:
    def __init__(self, models: Sequence[Model]) -> None:
        """Entities are found first, whatever order the models come in."""
        self.models = sorted(models, key=lambda model: model.card.task != "ner")
        self._stamps = {model.card.task: Stamp.of(model) for model in self.models}

    def __call__(self, text: str, id: str = "1") -> Analysis:
        return self._analyze([Document(id, text)])[0]

    def stream(self, documents: Iterable[Document]) -> Iterator[Analysis]:
        pool: list[Document] = []
        size = 0
        for document in documents:
            pool.append(document)
            size += len(document.text) + _OVERHEAD
            if size >= _POOL:
                yield from self._analyze(pool)
                pool, size = [], 0
        yield from self._analyze(pool)

    def _analyze(self, documents: Sequence[Document]) -> list[Analysis]:
        outlines = [outline(document) for document in documents]
        for model in self.models:
            annotate(model, [sentence for sentences in outlines for sentence in sentences])
        return [
            conclude(document, sentences, self._stamps)
            for document, sentences in zip(documents, outlines, strict=True)
        ]
