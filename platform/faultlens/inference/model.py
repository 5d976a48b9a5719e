"""A stored version, checked and ready to answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from faultlens.inference.machine import cores, gpus
from faultlens.inference.predictor import TORCH_TOKENS, NeuralPredictor, Predictor
from faultlens.models.glossary import Glossary
from faultlens.models.keywords import Keywords
from faultlens.store.card import Card
from faultlens.store.registry import Version


@dataclass(frozen=True)
class Model:
    ref: str
    card: Card
    predictor: Predictor

    @classmethod
    def load(cls, version: Version, threads: int | None = None, gpu: bool = True) -> "Model":
        """`threads` limits the process's arithmetic to its share of the machine."""
        with version.checked() as model:
            return cls(version.ref, version.card, open_predictor(model, version.card, threads, gpu))

    def predict(self, sentences: Sequence[str]) -> list[Any]:
        """For each sentence, its spans (NER) or the probability that it is causal."""
        if isinstance(sentences, str):
            raise TypeError("predict takes a list of sentences; for one, pass [sentence].")
        return self.predictor.predict(sentences)

    def name_of(self, entity: str) -> str | None:
        """An entity's canonical name, which only a glossary knows."""
        return self.predictor.name_of(entity) if isinstance(self.predictor, Glossary) else None


def open_predictor(
    model: Path, card: Card, threads: int | None = None, gpu: bool = True
) -> Predictor:
    """Each family's libraries take seconds to import, so only the one in use is."""
    if card.settings.family == "keywords":
        return Keywords()
    if card.settings.family == "glossary":
        return Glossary.load(model)
    if not card.settings.neural:
        from faultlens.models.classic import Classic

        return Classic.load(model, card.settings)
    if card.form and not (gpu and gpus()):
        from faultlens.inference.graph import load_graph

        if graph := load_graph(model, card.settings, card.labels, threads or cores()):
            return graph
    return _with_torch(model, card, threads)


def _with_torch(model: Path, card: Card, threads: int | None) -> Predictor:
    import torch

    from faultlens.models.network import Network

    if threads:
        torch.set_num_threads(threads)
    network = Network.load(model, card.settings, card.labels)
    return NeuralPredictor(network.codec, network.score, TORCH_TOKENS[network.device.type])
