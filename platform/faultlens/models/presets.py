"""The papers' models as named settings, and the defaults that suit an encoder and a data set."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from math import ceil
from typing import Any

from faultlens.core.document import Dataset, Language, Task
from faultlens.core.errors import FaultlensError, unknown
from faultlens.core.settings import Settings
from faultlens.encoding.words import count_words
from faultlens.models.checkpoints import Checkpoint, locate

Values = Mapping[str, Any]
Encoders = Mapping[Language, str]

MINILM = "sentence-transformers/all-MiniLM-L6-v2"
BERT: Encoders = {"en": "google-bert/bert-base-cased", "zh": "google-bert/bert-base-chinese"}
ELECTRA: Encoders = {
    "en": "google/electra-base-discriminator",
    "zh": "hfl/chinese-electra-180g-base-discriminator",
}
XLNET: Encoders = {"en": "xlnet/xlnet-base-cased", "zh": "hfl/chinese-xlnet-base"}
BIOBERT: Encoders = {"en": "dmis-lab/biobert-base-cased-v1.1"}
SCIBERT: Encoders = {"en": "allenai/scibert_scivocab_cased"}

_FEW_RECORDS = 5000
_UNFROZEN = {"frozen_layers": 0, "frozen_words": False}
_ONE_RATE = {**_UNFROZEN, "encoder_lr": 2e-5, "head_lr": 2e-5}
# 1000 epochs is the paper's ceiling; early stopping ends the run.
_RS_SCHEDULE = {"batch_size": 32, "max_tokens": 128, "epochs": 1000, "warmup": 0.001}
_RS_PAPER = {**_ONE_RATE, **_RS_SCHEDULE}
_XLNET_PAPER = {
    **_UNFROZEN,
    "context_layers": 12,
    "head": "softmax",
    "head_lr": 2e-3,
    "encoder_lr": 2e-5,
    "dropout": 0.15,
}
_LER_PAPER = {**_ONE_RATE, "epochs": 4, "batch_size": 16, "max_tokens": 150, "head": "first"}

_BILSTM_CRF = {"context": "bilstm", "head": "crf"}
_XLNET_R = {"context": "transformer", "head": "crf", "scheme": "BMES", "rdrop_alpha": 1.0}
_SENTENCES = {"batch_size": 16, "head_lr": 1e-3}
_CNN = {"family": "scratch", "context": "cnn", "context_size": 512, "head": "max", "dropout": 0.5}
_LINEAR = {"regularization": 10.0, "ngrams": 2}
_LINEAR_PAPER = {"regularization": 1.0, "ngrams": 1}


@dataclass(frozen=True)
class Preset:
    task: Task
    values: Values
    paper: Values = field(default_factory=dict)
    """What `recipe=paper` changes."""
    encoders: Encoders = field(default_factory=dict)


PRESETS = {
    "rs-electra": Preset(
        "ner", {**_BILSTM_CRF, "rmsnorm": True, "swiglu": True}, _RS_PAPER, ELECTRA
    ),
    "electra-bilstm-crf": Preset("ner", _BILSTM_CRF, _RS_PAPER, ELECTRA),
    "bert-bilstm-crf": Preset("ner", _BILSTM_CRF, _RS_PAPER, BERT),
    "bert-crf": Preset("ner", {"head": "crf"}, _RS_PAPER, BERT),
    "bert-span": Preset("ner", {"head": "span"}, {}, BERT),
    "bilstm-crf": Preset("ner", {**_BILSTM_CRF, "family": "scratch", "dropout": 0.3}, _RS_SCHEDULE),
    "xlnet-r": Preset("ner", _XLNET_R, _XLNET_PAPER, XLNET),
    "bert": Preset("causal", _SENTENCES, _LER_PAPER, BERT),
    "biobert": Preset("causal", _SENTENCES, _LER_PAPER, BIOBERT),
    "scibert": Preset("causal", _SENTENCES, _LER_PAPER, SCIBERT),
    "cnn": Preset("causal", _CNN, {"max_tokens": 150}),
    "logreg": Preset("causal", {"family": "logreg", **_LINEAR}, _LINEAR_PAPER),
    "svm": Preset("causal", {"family": "svm", **_LINEAR}, _LINEAR_PAPER),
    "gboost": Preset("causal", {"family": "gboost", "ngrams": 2}, {"ngrams": 1}),
    "keywords": Preset("causal", {"family": "keywords"}),
    "glossary": Preset("ner", {"family": "glossary"}),
}


def draft(choices: Values, defaults: Values | None = None) -> Settings:
    """`choices` over their preset's values over `defaults`. It needs no data, so it fails fast."""
    name = str(choices.get("preset"))
    if name not in PRESETS:
        raise unknown("preset", name, PRESETS)
    for fixed in {"task", "family"} & choices.keys():
        raise FaultlensError(f"{fixed} follows from the preset, and cannot be set.")
    preset = PRESETS[name]
    paper = preset.paper if choices.get("recipe") == "paper" else {}
    values = {**(defaults or {}), "task": preset.task, **preset.values, **paper, **choices}
    return Settings.parse(values, f"Settings of {name}")


def settle(choices: Values, dataset: Dataset) -> Settings:
    """Complete settings: what is left open follows the encoder's size and the data's."""
    settings = draft(choices)
    if settings.family == "glossary":
        raise FaultlensError(
            "glossary learns nothing from labels. Make one with `faultlens train glossary`, "
            "and score it with `faultlens evaluate`."
        )
    if settings.family != "pretrained":
        epochs = _epochs(dataset, settings, steps=1500, least=8)
        return draft({**choices, "encoder": None}, {"epochs": epochs, **_spans(dataset, settings)})
    encoder = settings.encoder or PRESETS[settings.preset].encoders.get(dataset.language)
    if encoder is None:
        raise FaultlensError(
            f"{settings.preset} has no encoder for this data's language ({dataset.language}). "
            "Give one with --encoder, or use the preset bert."
        )
    checkpoint = locate(encoder).cut(settings.layers)
    settings = draft(
        {**choices, "encoder": checkpoint.name}, _recommended(checkpoint, dataset, settings)
    )
    return checkpoint.fit(settings)


def _recommended(checkpoint: Checkpoint, dataset: Dataset, settings: Settings) -> Values:
    small, tags = checkpoint.width <= 512, settings.task == "ner"
    deep = not (small or settings.layers)
    # Frozen layers cost a tagger of English work orders three points of F1. With few records every
    # layer can be afforded, and half as many updates are then enough.
    whole = deep and tags and dataset.language == "en" and len(dataset.train) < _FEW_RECORDS
    return {
        "encoder_lr": 8e-5 if not small else 2e-4 if tags else 6e-5,
        "frozen_layers": checkpoint.depth // 2 if deep and not whole else 0,
        "epochs": _epochs(dataset, settings, steps=250 if whole else 500, least=3 if tags else 2),
        **_spans(dataset, settings),
    }


def _spans(dataset: Dataset, settings: Settings) -> Values:
    """A span head looks as far as the longest entity that it is shown."""
    if settings.head != "span":
        return {}
    texts = (d.text[span.start : span.end] for d in dataset.train for span in d.entities or ())
    return {"max_span": min(max(1, *map(count_words, texts)), 64)}


def _epochs(dataset: Dataset, settings: Settings, steps: int, least: int) -> int:
    """Enough for about `steps` updates, since little data needs more passes."""
    batches = ceil(len(dataset.train) / settings.batch_size)
    return min(max(round(steps / batches), least), 30)
