"""Loading a checkpoint's weights and tokenizer, with the faults of published ones put right."""

from typing import Any

import transformers
from tokenizers import Tokenizer, normalizers
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedConfig, PreTrainedModel
from transformers.initialization import no_init_weights

from faultlens.encoding.words import Vocabulary
from faultlens.models.checkpoints import Checkpoint, cannot_load

transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()

_DROPOUTS = ("hidden_dropout_prob", "attention_probs_dropout_prob", "dropout", "attention_dropout")


def load_vocabulary(checkpoint: Checkpoint) -> Vocabulary:
    try:
        loaded = AutoTokenizer.from_pretrained(
            checkpoint.folder, config=_config(checkpoint.config), trust_remote_code=False
        )
        tokenizer = Tokenizer.from_str(loaded.backend_tokenizer.to_str())
    except Exception as error:
        raise cannot_load(checkpoint.name, error) from error
    ordinary = [token for token in tokenizer.get_vocab() if token.isalpha()]
    if not ordinary:
        raise cannot_load(checkpoint.name, "it has no vocabulary")
    if (size := tokenizer.get_vocab_size()) > (rows := checkpoint.config.get("vocab_size", size)):
        raise cannot_load(checkpoint.name, f"its vocabulary has {size} tokens, its model {rows}")
    if isinstance(tokenizer.normalizer, normalizers.BertNormalizer):
        # Configurations get casing wrong in both directions; the vocabulary cannot.
        cased = any(token.isascii() and not token.islower() for token in ordinary)
        tokenizer.normalizer.lowercase = not cased
    return Vocabulary(tokenizer)


def load_model(checkpoint: Checkpoint, dropout: float) -> PreTrainedModel:
    try:
        config = _config(checkpoint.config)
        config.update({key: dropout for key in _DROPOUTS if hasattr(config, key)})
        model, report = AutoModel.from_pretrained(
            checkpoint.folder,
            config=config,
            dtype="float32",
            trust_remote_code=False,
            output_loading_info=True,
        )
    except Exception as error:
        raise cannot_load(checkpoint.name, error) from error
    if config.is_encoder_decoder:
        raise cannot_load(checkpoint.name, "it is an encoder-decoder model")
    if missing := sorted(key for key in report["missing_keys"] if not key.startswith("pooler")):
        raise cannot_load(checkpoint.name, f"it has no weights for {missing[0]}")
    return _without_pooler(model)


def blank_model(config: dict[str, Any]) -> PreTrainedModel:
    """The architecture alone, for saved weights to fill."""
    with no_init_weights():
        model = AutoModel.from_config(_config(config), dtype="float32", trust_remote_code=False)
    return _without_pooler(model)


def _config(values: dict[str, Any]) -> PreTrainedConfig:
    return AutoConfig.for_model(**values)


def _without_pooler(model: Any) -> PreTrainedModel:
    if hasattr(model, "pooler"):
        model.pooler = None
    return model
