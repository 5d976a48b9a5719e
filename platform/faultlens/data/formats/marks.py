"""The ways in which JSON exports write a span."""

from collections.abc import Iterator, Mapping
from typing import Any

from faultlens.data.findings import BadRecord
from faultlens.data.formats.fields import Fields, as_text, checked, decoded, simplified
from faultlens.data.formats.offsets import Mark

_STARTS = ("start", "start_offset", "start_idx", "begin")
_ENDS = ("end", "end_offset", "end_idx")
_LABELS = ("label", "labels", "type", "tag", "entity_group", "entity")


def listed_spans(known: Fields) -> Any:
    return decoded(known.get("entities", known.get("spans")))


def span_keys(known: Fields) -> set[str]:
    """The keys of a record's first entity, which tell what wrote it."""
    spans = known.get("entities")
    first = spans[0] if isinstance(spans, list) and spans else None
    return set(map(simplified, first)) if isinstance(first, dict) else set()


def holds_spans(value: Any) -> bool:
    """Whether a label field has spans, or could have, rather than a class."""
    if isinstance(value, dict):
        return all(isinstance(inner, dict) for inner in value.values())
    return isinstance(value, list) and all(isinstance(item, list | dict) for item in value)


def parse_marks(value: Any) -> Iterator[Mark]:
    if not holds_spans(value):
        raise _malformed()
    if isinstance(value, dict):
        yield from _cluener_marks(value)
        return
    for item in value:
        match item:
            case [start, end, label, *_]:
                yield _mark(start, end, label, None)
            case dict():
                labels = _first(item, _LABELS)
                for label in labels if isinstance(labels, list) and labels else [labels]:
                    yield _mark(_first(item, _STARTS), _first(item, _ENDS), label, item.get("text"))
            case _:
                raise _malformed()


def _cluener_marks(types: Mapping[str, Mapping[str, Any]]) -> Iterator[Mark]:
    """CLUENER lists places by type and text, and its ends are inclusive."""
    for label, mentions in types.items():
        for text, places in mentions.items():
            for start, end in places:
                yield _mark(start, end + 1, label, text)


def _mark(start: Any, end: Any, label: Any, text: Any) -> Mark:
    offsets, name = (as_text(start), as_text(end)), checked(as_text(label).strip())
    if not name or not all(offset.removeprefix("-").isdecimal() for offset in offsets):
        raise _malformed()
    stored = text if isinstance(text, str) and text.strip() else None
    return Mark(int(offsets[0]), int(offsets[1]), name, stored)


def _first(item: Mapping[str, Any], keys: tuple[str, ...]) -> Any:
    return next((item[key] for key in keys if item.get(key) is not None), None)


def _malformed() -> BadRecord:
    return BadRecord("has a span without a whole-number start and end, and a label")
