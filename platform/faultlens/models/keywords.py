"""The keyword rule: a sentence is causal if it holds a cue. It learns nothing."""

import re
from collections.abc import Sequence

# The LERCause authors' keywords, with their inflections.
_ENGLISH = (
    "result(?:s|ed|ing)? (?:in|from)",
    "caused",
    "causes? of",
    "due to",
    "as a result of",
    "in response to",
    "because",
    "attributed to",
    "(?:leads?|leading|led) to",
)
_CHINESE = ("由于", "因为", "导致", "造成", "引起", "引发", "致使", "原因", "所致", "归因于")
_CUE = re.compile(
    rf"\b(?:{'|'.join(_ENGLISH)})\b|{'|'.join(_CHINESE)}".replace(" ", r"\s+"), re.IGNORECASE
)


class Keywords:
    def predict(self, sentences: Sequence[str]) -> list[float]:
        return [float(_CUE.search(sentence) is not None) for sentence in sentences]
