"""Which of a file's labels mean causal."""

from collections.abc import Sequence
from dataclasses import replace

from faultlens.core.document import CAUSAL, NOT_CAUSAL, Document
from faultlens.core.errors import FaultlensError
from faultlens.data.formats.fields import quoted, simplified
from faultlens.data.options import ReadOptions

_YES = {"1", "yes", "y", "true", "t", "causal", "cause", "positive", "是", "有", "因果", "真"}
_NO = {"0", "no", "n", "false", "f", "negative", "否", "无", "非因果", "假"} | {
    negation + word for negation in ("no", "non", "not") for word in ("causal", "cause")
}


def meaning(label: str, options: ReadOptions) -> str | None:
    """`CAUSAL`, `NOT_CAUSAL`, or `None` for a label that only the user can explain."""
    if options.causal:
        return CAUSAL if _parts(label) & set(map(_key, options.causal)) else NOT_CAUSAL
    return CAUSAL if _key(label) in _YES else NOT_CAUSAL if _key(label) in _NO else None


def with_causal_labels(documents: Sequence[Document], options: ReadOptions) -> list[Document]:
    """The documents, with each label replaced by its meaning."""
    first = {d.label: d for d in reversed(documents) if d.label is not None}
    meanings = {label: meaning(label, options) for label in sorted(first)}
    shown = ", ".join(repr(label[:30]) for label in list(meanings)[:12])
    if unclear := [label for label, meant in meanings.items() if meant is None]:
        odd = first[unclear[0]]
        example = next((name for name in meanings if meanings[name] == CAUSAL), unclear[0])
        raise FaultlensError(
            f"{odd.source}:{odd.line}: is the label {unclear[0][:30]!r} causal? The labels are "
            f"{shown}. Correct it, or name the causal ones, as in --read "
            f"causal={quoted(example[:30])}; all others then count as not causal."
        )
    for name in options.causal if meanings else ():
        if not any(_key(name) in _parts(label) for label in meanings):
            raise FaultlensError(f"--read causal={name}: no record has that label, only {shown}.")
    return [d if d.label is None else replace(d, label=meanings[d.label]) for d in documents]


def _parts(label: str) -> set[str]:
    return {_key(part) for part in (label, *label.split("#"))}


def _key(label: str) -> str:
    """Words lose their case and punctuation; numbers keep their sign, and `1.0` is `1`."""
    try:
        return f"{float(label.replace(',', '.')):.15g}"
    except ValueError:
        return simplified(label) or label
