"""An untrained network and its examples. What trials have in common is made once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any
from zlib import crc32

import torch
from cachetools import LRUCache, cached
from torch import Tensor

from faultlens.core.document import Dataset, Document
from faultlens.core.settings import Settings
from faultlens.encoding.codecs import Example, make_codec
from faultlens.encoding.windows import by_token_budget, pad
from faultlens.encoding.words import Vocabulary
from faultlens.models import pretrained, rs
from faultlens.models.checkpoints import encoder_of
from faultlens.models.encoders import Embeddings, Encoder, pretrained_encoder
from faultlens.models.network import Network
from faultlens.training.batches import epoch_batches, tokens
from faultlens.training.cache import FeatureCache, shared_cache

# How much training text the SwiGLU conversion is fitted to.
_CONVERSION_TOKENS = 6000


@dataclass(frozen=True)
class Start:
    network: Network
    examples: list[Example]
    cache: FeatureCache


def prepare(settings: Settings, dataset: Dataset) -> Start:
    vocabulary, examples = _tokenize(settings, dataset)
    model = _load(settings, dataset) if settings.encoder else None
    torch.manual_seed(settings.seed)
    encoder: Encoder = (
        pretrained_encoder(model, settings)
        if model
        else Embeddings(len(vocabulary), settings.embedding_size, settings.dropout)
    )
    network = Network(encoder, make_codec(vocabulary, settings, dataset.labels))
    cache = shared_cache((_weights_key(settings, dataset), settings.frozen_layers))
    return Start(network, examples, cache)


def _text_key(settings: Settings, dataset: Dataset) -> tuple[Any, ...]:
    encoder = settings.encoder and encoder_of(settings).identity
    return dataset.fingerprint, len(dataset.train), dataset.task, encoder, settings.max_tokens


def _targets_key(settings: Settings, dataset: Dataset) -> tuple[Any, ...]:
    spans = settings.head == "span" and settings.max_span
    return *_text_key(settings, dataset), settings.scheme, spans


def _weights_key(settings: Settings, dataset: Dataset) -> tuple[Any, ...]:
    swiglu = settings.swiglu and settings.swiglu_multiple
    return *_text_key(settings, dataset), settings.layers, settings.rmsnorm, swiglu


@cached(LRUCache(4), key=_targets_key)
def _tokenize(settings: Settings, dataset: Dataset) -> tuple[Vocabulary, list[Example]]:
    if settings.encoder:
        vocabulary = pretrained.load_vocabulary(encoder_of(settings))
    else:
        vocabulary = Vocabulary.learn(document.text for document in dataset.train)
    codec = make_codec(vocabulary, settings, dataset.labels)
    closing = dataset.task == "ner" and not _entities_take_stops(dataset.train)
    records = map(_sometimes_closed, dataset.train) if closing else dataset.train
    return vocabulary, [example for record in records for example in codec.examples(record)]


def _entities_take_stops(records: Sequence[Document]) -> bool:
    """Whether labels mostly hold the full stop that ends their record, as in `replace hose.`"""
    after = Counter(
        len(record.text) - span.end
        for record in records
        if record.text.endswith((".", "。"))
        for span in record.entities or ()
    )
    return after[0] > after[1]


def _sometimes_closed(record: Document) -> Document:
    """A quarter of the records with no full stop get one.

    Trained on work orders alone, a tagger would take a report's full stops into its entities.
    """
    text = record.text
    if not text[-1:].isalnum() or crc32(text.encode(errors="replace")) % 4:
        return record
    return replace(record, text=text + ("。" if text[-1] >= "\u3400" else "."))


def _load(settings: Settings, dataset: Dataset) -> Any:
    model = pretrained.load_model(encoder_of(settings), settings.dropout)
    rs.convert(model, settings)
    if settings.swiglu:
        model.load_state_dict(_fitted_weights(settings, dataset))
    return model


@cached(LRUCache(4), key=_weights_key)
def _fitted_weights(settings: Settings, dataset: Dataset) -> dict[str, Tensor]:
    model = pretrained.load_model(encoder_of(settings), settings.dropout)
    torch.manual_seed(0)
    rs.convert(model, settings, conversion_sample(_tokenize(settings, dataset)[1]))
    return model.state_dict()


def conversion_sample(examples: Sequence[Example]) -> list[tuple[Tensor, Tensor]]:
    """Batches of (ids, mask), the same whatever the seed."""
    rows: list[tuple[int, ...]] = []
    room = _CONVERSION_TOKENS
    for (example,) in epoch_batches(examples, 1, seed=0, epoch=0):
        rows += [window.ids for window in example.windows]
        if (room := room - tokens(example)) <= 0:
            break
    batches = by_token_budget([len(row) for row in rows], 512)
    padded = (pad([rows[index] for index in batch]) for batch in batches)
    return [(torch.from_numpy(ids), torch.from_numpy(mask)) for ids, mask in padded]
