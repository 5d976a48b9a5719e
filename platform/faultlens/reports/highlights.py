"""A sentence cut wherever its highlighting changes."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from faultlens.core.results import Entity, Sentence

_ROLES = ("effect", "cause", "cue")


class Piece(NamedTuple):
    text: str
    end: int
    role: str | None
    entity: Entity | None


def pieces(sentence: Sentence) -> Iterator[Piece]:
    """In a chain, what is both an effect and a cause shows as a cause."""
    roles: dict[int, str] = {}
    for role in _ROLES:
        for part in filter(None, (getattr(record, role) for record in sentence.causes)):
            roles.update(dict.fromkeys(range(part.start, part.end), role))
    entities = {at: e for e in sentence.entities or () for at in range(e.start, e.end)}
    characters = enumerate(sentence.text, sentence.start)
    for marks, run in groupby(characters, lambda c: (roles.get(c[0]), entities.get(c[0]))):
        offsets, text = zip(*run, strict=True)
        yield Piece("".join(text), offsets[-1] + 1, *marks)
