"""One name for each thing in a report, whichever way the report writes it."""

import re

from faultlens.core.results import Analysis, Entity
from faultlens.data.terms import term_key

_DEFINED = re.compile(r"\(([A-Z]{2,8})s?\)")
_ABBREVIATION = re.compile(r"\b([A-Z]{2,8})s?\b")
_WORD = re.compile(r"[A-Za-z]+")
_SILENT = ("of", "and", "the", "for", "system")
_REACH = 120


class Names:
    def __init__(self, analysis: Analysis) -> None:
        self._meanings = abbreviations(analysis.text)

    def __call__(self, entity: Entity) -> str:
        """The glossary's name, or else the entity's text with its abbreviations spelt out."""
        text = " ".join(entity.text.split())
        spelt = _ABBREVIATION.sub(lambda short: self._meanings.get(short[1], short[0]), text)
        # `emergency diesel generator (EDG)` would now say it twice.
        name, _, aside = spelt.partition(" (")
        return entity.name or (name if term_key(aside.rstrip(")")) == term_key(name) else spelt)


def abbreviations(text: str) -> dict[str, str]:
    """Those that the text defines by their initials, as in `reactor coolant pump (RCP)`."""
    meanings: dict[str, str] = {}
    for defined in _DEFINED.finditer(text):
        letters = list(defined[1].lower())
        words = list(_WORD.finditer(text, max(defined.start() - _REACH, 0), defined.start()))
        for word in reversed(words):
            if word[0][0].lower() == letters[-1]:
                letters.pop()
            elif word[0].lower() not in _SILENT:
                break
            if not letters:
                meaning = " ".join(text[word.start() : defined.start()].split())
                meanings.setdefault(defined[1], meaning)
                break
    return meanings
