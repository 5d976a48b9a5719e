"""How much of a GPU's memory one trial can take. Imports no torch."""

from faultlens.core.settings import Settings
from faultlens.models.checkpoints import encoder_of
from faultlens.training.batches import PASS_TOKENS

# CUDA's own share of a process, word embeddings, and the cache of frozen layers.
_FIXED_BYTES = 3 << 30
# A weight, its gradient, and AdamW's two moments.
_WEIGHT_BYTES = 16
# What one layer keeps for the backward pass, for each number of a token's vector.
_ACTIVATION_BYTES = 45


def gpu_bytes(settings: Settings) -> int:
    """With R-Drop's doubled batch and no layer frozen, since a search may try either."""
    if not settings.encoder:
        return _FIXED_BYTES
    encoder = encoder_of(settings)
    layers = encoder.depth + settings.context_layers * (settings.context == "transformer")
    activations = 2 * PASS_TOKENS["cuda"] * encoder.width * layers * _ACTIVATION_BYTES
    return _FIXED_BYTES + _WEIGHT_BYTES * encoder.layer_weights + activations
