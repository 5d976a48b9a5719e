"""Finding a pretrained encoder, and what its configuration says. Imports no torch."""

import json
from contextlib import suppress
from dataclasses import dataclass, replace
from math import ceil
from pathlib import Path
from typing import Any

from faultlens.core.errors import FaultlensError
from faultlens.core.settings import Settings

# Post-norm encoders with BERT's modules. Only these can be split at a layer or converted.
BERT_LIKE = ("bert", "electra", "roberta", "xlm-roberta")

_DEPTH = ("num_hidden_layers", "n_layer", "n_layers")
_SMALL_FILES = ["config.json", "*token*.json", "vocab.*", "merges.txt", "*.model"]
_WEIGHTS = ("model*.safetensors*", "pytorch_model*.bin*")


@dataclass(frozen=True)
class Checkpoint:
    name: str
    folder: Path
    config: dict[str, Any]

    @property
    def identity(self) -> tuple[Path, float]:
        """Changes if the folder's files do."""
        return self.folder, max(file.stat().st_mtime for file in self.folder.iterdir())

    @property
    def depth(self) -> int:
        return self._size(*_DEPTH)

    @property
    def width(self) -> int:
        return self._size("hidden_size", "d_model", "dim")

    @property
    def layer_weights(self) -> int:
        """About how many its layers hold. Reading a token takes two operations for each."""
        return 12 * self.width**2 * self.depth

    def cut(self, layers: int) -> "Checkpoint":
        """Its lowest `layers` alone, or with 0, all of it."""
        if layers > self.depth:
            raise FaultlensError(f"layers cannot be {layers}: {self.name} has {self.depth}.")
        kept = {key: layers for key in _DEPTH if layers and key in self.config}
        return replace(self, config=self.config | kept)

    def swiglu_width(self, multiple: int) -> int:
        return swiglu_width(self._size("intermediate_size"), multiple)

    def fit(self, settings: Settings) -> Settings:
        """Refuse what this encoder cannot do, and keep windows within its positions."""
        if settings.frozen_layers > self.depth:
            raise FaultlensError(
                f"frozen_layers cannot be {settings.frozen_layers}: "
                f"{self.name} has {self.depth} layers{' kept' * bool(settings.layers)}."
            )
        kind = self.config["model_type"]
        if (settings.rmsnorm or settings.swiglu) and kind not in BERT_LIKE:
            raise FaultlensError(
                f"{self.name} is of type {kind}, which cannot be given RMSNorm or SwiGLU. "
                f"Use an encoder of one of these types: {', '.join(BERT_LIKE)}."
            )
        if settings.context == "transformer" and self.width % settings.context_heads:
            raise FaultlensError(
                f"context_heads cannot be {settings.context_heads}: "
                f"it must divide the width of {self.name}, {self.width}."
            )
        # RoBERTa and its kin keep two positions for padding. XLNet has no limit.
        limit = self.config.get("max_position_embeddings", -1) - 2
        if 0 < limit < settings.max_tokens:
            return settings.model_copy(update={"max_tokens": limit})
        return settings

    def _size(self, *keys: str) -> int:
        for key in keys:
            if key in self.config:
                return self.config[key]
        raise cannot_load(self.name, f"its config.json has no {keys[0]}")


def swiglu_width(feed_forward: int, multiple: int) -> int:
    return multiple * ceil(2 * feed_forward // 3 / multiple)


def locate(name: str) -> Checkpoint:
    """A folder, or a Hugging Face model. The hub is asked only for what is not yet cached."""
    folder = Path(name).expanduser()
    if folder.is_dir():
        folder = folder.resolve()
        name = str(folder)
    elif name.startswith((".", "/", "~")):
        raise cannot_load(name, "there is no such folder")
    else:
        folder = _snapshot(name)
    if not _has_weights(folder):
        raise cannot_load(name, "it has no model.safetensors or pytorch_model.bin")
    try:
        # Checkpoints older than the `model_type` key, as BioBERT's is, are all BERT.
        config = {"model_type": "bert", **json.loads((folder / "config.json").read_bytes())}
    except (OSError, ValueError, TypeError) as error:
        raise cannot_load(name, "it has no valid config.json") from error
    return Checkpoint(name, folder, config)


def encoder_of(settings: Settings) -> Checkpoint:
    return locate(str(settings.encoder)).cut(settings.layers)


def cannot_load(name: str, reason: object) -> FaultlensError:
    summary = (str(reason).strip() or repr(reason)).splitlines()[0].rstrip(".")
    return FaultlensError(
        f"Cannot load the encoder {name}: {summary}. "
        "Give --encoder a Hugging Face model that this machine can reach, or a folder holding one."
    )


def _has_weights(folder: Path) -> bool:
    return any(any(folder.glob(pattern)) for pattern in _WEIGHTS)


def _snapshot(name: str) -> Path:
    from huggingface_hub import snapshot_download

    def fetch(offline: bool) -> Path:
        for weights in _WEIGHTS:
            patterns = [*_SMALL_FILES, weights]
            found = snapshot_download(name, allow_patterns=patterns, local_files_only=offline)
            if _has_weights(Path(found)):
                break
        return Path(found)

    with suppress(Exception):
        if _has_weights(cached := fetch(offline=True)):
            return cached
    try:
        return fetch(offline=False)
    except Exception as error:  # The hub's errors share no base class.
        raise cannot_load(name, error) from error
