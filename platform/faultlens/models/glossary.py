"""The glossary rule: an entity is the longest listed term at each place. It learns nothing."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from faultlens.core.document import Span
from faultlens.data.terms import TOKEN, Term, term_key, token_key

_FILE = "glossary.json"
_CAPITALS = re.compile(r"[A-Z]{2,}s?")


class Glossary:
    def __init__(self, terms: Iterable[Term]) -> None:
        self._terms = {term_key(term.text): term for term in terms}
        self._beginnings = {key[:n] for key in self._terms for n in range(1, len(key) + 1)}

    @classmethod
    def load(cls, model: Path) -> "Glossary":
        return cls(Term(*row) for row in json.loads((model / _FILE).read_bytes()))

    def save(self, model: Path) -> None:
        (model / _FILE).write_text(json.dumps(list(self._terms.values())))

    def predict(self, sentences: Sequence[str]) -> list[list[Span]]:
        return [list(self.find(sentence)) for sentence in sentences]

    def find(self, text: str) -> Iterator[Span]:
        tokens = list(TOKEN.finditer(text))
        keys = tuple(token_key(token[0]) for token in tokens)
        first = 0
        while first < len(tokens):
            start, last, longest, following = tokens[first].start(), first, None, first + 1
            while last < len(tokens) and (key := keys[first : last + 1]) in self._beginnings:
                end, last = tokens[last].end(), last + 1
                if (term := self._terms.get(key)) and _written_as(term, text[start:end]):
                    longest, following = Span(start, end, term.label, 1.0), last
            if longest:
                yield longest
            first = following

    def name_of(self, text: str) -> str | None:
        term = self._terms.get(term_key(text))
        return term.name if term else None


def _written_as(term: Term, found: str) -> bool:
    """An abbreviation keeps its capitals: `ADS` is a system, and `ads` is not."""
    abbreviation = _CAPITALS.fullmatch(term.text) and term_key(term.name) != term_key(term.text)
    return not abbreviation or bool(_CAPITALS.fullmatch(found))
