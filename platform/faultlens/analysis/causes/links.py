"""What each language's rules work on, and what they find."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from faultlens.core.results import Status

Pattern = re.Pattern[str]


@dataclass(frozen=True, slots=True)
class Stretch:
    """Text that remembers where it starts as it is cut down. It is false when empty."""

    text: str
    start: int = 0

    def __bool__(self) -> bool:
        return bool(self.text)

    def __getitem__(self, part: slice) -> "Stretch":
        return Stretch(self.text[part], self.start + (part.start or 0))

    def has(self, pattern: Pattern) -> bool:
        return pattern.search(self.text) is not None

    def until(self, pattern: Pattern) -> "Stretch":
        """What precedes the first match; with none, all of it."""
        match = pattern.search(self.text)
        return self[: match.start()] if match else self

    def after(self, pattern: Pattern) -> "Stretch":
        """What follows the last match; with none, all of it."""
        return self[max((match.end() for match in pattern.finditer(self.text)), default=0) :]

    def group(self, match: re.Match[str], name: str | int = 0) -> "Stretch":
        return self[slice(*match.span(name))] if match[name] else NOTHING


NOTHING = Stretch("")
# No rule looks further than this from its cue, which keeps them all linear on a long sentence.
REACH = 400


class Link(NamedTuple):
    cue: Stretch
    cause: Stretch
    effect: Stretch
    status: Status = "stated"
    hypothetical: bool = False


class Site(NamedTuple):
    """A cue, and the text on each side of it as far as its neighbours."""

    kind: str
    left: Stretch
    cue: Stretch
    right: Stretch


def sites(sentence: Stretch, cues: Pattern) -> Iterator[Site]:
    """`cues` has a named group for each kind of cue."""
    found = list(cues.finditer(sentence.text))
    ends = [0, *(cue.end() for cue in found)]
    starts = [*(cue.start() for cue in found[1:]), len(sentence.text)]
    for cue, low, high in zip(found, ends, starts, strict=False):
        left = sentence[max(low, cue.start() - REACH) : cue.start()]
        right = sentence[cue.end() : min(high, cue.end() + REACH)]
        yield Site(cue.lastgroup or "", left, sentence.group(cue), right)
