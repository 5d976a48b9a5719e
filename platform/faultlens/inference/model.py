"""A stored version, checked and ready to answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from faultlens.inference.predictor import NeuralPredictor, Predictor
from faultlens.models.glossary import Glossary
from faultlens.models.keywords import Keywords
from faultlens.store.card import Card, verify
from faultlens.store.folder import Folder
from faultlens.store.registry import Version


@dataclass(frozen=True)
class Model:
    ref: str
    card: Card
    predictor: Predictor

    @classmethod
    def load(cls, version: Version, threads: int | None = None) -> "Model":
        """`threads` limits the process's arithmetic to its share of the machine."""
        if threads and version.card.settings.neural:
            import torch

            torch.set_num_threads(threads)
        if version.folder.local:
            return cls(version.ref, version.card, _open(version.folder.local, version.card))
        with TemporaryDirectory() as copy:
            version.folder.copy_to(Folder.at(copy))
            return cls(version.ref, version.card, _open(Path(copy), version.card))

    def predict(self, sentences: Sequence[str]) -> list[Any]:
        """For each sentence, its spans (NER) or the probability that it is causal."""
        if isinstance(sentences, str):
            raise TypeError("predict takes a list of sentences; for one, pass [sentence].")
        return self.predictor.predict(sentences)

    def name_of(self, entity: str) -> str | None:
        """An entity's canonical name, which only a glossary knows."""
        return self.predictor.name_of(entity) if isinstance(self.predictor, Glossary) else None


def _open(model: Path, card: Card) -> Predictor:
    """Each family's libraries take seconds to import, so only the one in use is."""
    verify(model, card)
    if card.settings.family == "keywords":
        return Keywords()
    if card.settings.family == "glossary":
        return Glossary.load(model)
    if not card.settings.neural:
        from faultlens.models.classic import Classic

        return Classic.load(model, card.settings)
    from faultlens.models.network import Network

    network = Network.load(model, card.settings, card.labels)
    return NeuralPredictor(network.codec, network.score, network.device.type == "cuda")
