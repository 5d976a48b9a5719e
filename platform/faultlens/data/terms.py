"""Tables of terms: a glossary of equipment, or the words that mark each category of cause."""

from collections.abc import Iterator
from pathlib import Path
from typing import Literal, NamedTuple

import regex

from faultlens.core.errors import FaultlensError
from faultlens.data.files import File, find_files, reading
from faultlens.data.formats.fields import as_text, simplified
from faultlens.data.formats.records import read_records, source_of
from faultlens.data.options import DEFAULTS, ReadOptions

Key = tuple[str, ...]

# A hyphen is as good as a space. Any other mark is a token, so no term is found across a comma.
TOKEN = regex.compile(r"\p{Han}|[\w--\p{Han}]+|[^\w\s\p{Pd}]", regex.V1)
_PLURAL = regex.compile(r"(?<=[A-Z]{2})s$|(?<=\w\w[^\Wisu])s$|(?<=\w\w[^\WISU])S$")
_PLURAL_STEM = regex.compile(r"(?<=[sxz]|[cs]h)e$")


class Term(NamedTuple):
    text: str
    label: str
    name: str
    """The canonical name, which the term shares with its aliases."""


def starter(table: Literal["glossary", "categories"]) -> Path:
    return Path(__file__).with_name("starters") / f"{table}.csv"


def term_key(text: str) -> Key:
    """What a term has in common with its other spellings: case, plurals and hyphens are gone."""
    return tuple(map(token_key, TOKEN.findall(text)))


def token_key(token: str) -> str:
    stem = _PLURAL_STEM.sub("", _PLURAL.sub("", token).casefold())
    return f"{stem[:-2]}y" if stem.endswith("ie") else stem


def read_terms(path: str | Path, options: ReadOptions = DEFAULTS) -> list[Term]:
    """The rows under the headings `term`, `label` and, if there is one, `name`."""
    rows: dict[Key, tuple[str, Term]] = {}
    for file in find_files(path):
        with reading(file):
            for place, term in _rows(file, options):
                earlier, first = rows.setdefault(term_key(term.text), (place, term))
                if (first.label, term_key(first.name)) != (term.label, term_key(term.name)):
                    raise FaultlensError(
                        f"{place}: {term.text!r} is also at {earlier}, with another label or "
                        "name. Keep one of the two rows."
                    )
    if not rows:
        raise FaultlensError(f"{path}: has no terms. Add rows under the header term,label,name.")
    return [term for _, term in rows.values()]


def _rows(file: File, options: ReadOptions) -> Iterator[tuple[str, Term]]:
    column = options.text or "term"
    for record in read_records(file, options.model_copy(update={"text": column}), ()):
        place = f"{source_of(record, file)}:{record.line}"
        if record.problem:
            raise FaultlensError(f"{place}: {record.problem}.")
        cells = {simplified(key): as_text(value).strip() for key, value in record.fields.items()}
        text, label = (cells.get(simplified(key), "") for key in (column, options.label or "label"))
        if not (term_key(text) and label):
            raise FaultlensError(
                f"{place}: has the term {text[:60]!r} and the label {label[:60]!r}. "
                "Give every row both, under the header term,label,name."
            )
        yield place, Term(text, label, cells.get("name") or cells.get("canonicalname") or text)
