"""The half of each head that needs no torch: its targets, and how its scores are read."""

from collections.abc import Sequence
from typing import Any

from faultlens.core.settings import Settings
from faultlens.encoding.codecs.base import Answer, Codec, Example
from faultlens.encoding.codecs.causal import SentenceCodec
from faultlens.encoding.codecs.spans import SpanCodec
from faultlens.encoding.codecs.tagging import TagCodec
from faultlens.encoding.words import Vocabulary

__all__ = ["Answer", "Codec", "Example", "SentenceCodec", "SpanCodec", "TagCodec", "make_codec"]


def make_codec(vocabulary: Vocabulary, settings: Settings, labels: Sequence[str]) -> Codec[Any]:
    if settings.task == "causal":
        return SentenceCodec(vocabulary, settings)
    return (SpanCodec if settings.head == "span" else TagCodec)(vocabulary, settings, labels)
