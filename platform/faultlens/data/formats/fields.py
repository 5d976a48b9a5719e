"""A record of any format as named fields, and which field holds what."""

import ast
import math
import re
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Literal

from pydantic_core import from_json

from faultlens.data import limits
from faultlens.data.findings import BadFile, BadRecord
from faultlens.data.options import ReadOptions

Fields = Mapping[str, Any]
Role = Literal["text", "label", "group", "id"]

# The first tier that a record has decides; two names of one tier leave the choice to the user.
_NAMES: dict[Role, tuple[str, ...]] = {
    "text": (
        "text",
        "sentences?|sent|文本|句子",
        r"(?!id)\w*(?<!con)text|\w*narrative|content|body|正文|内容",
        r"\w*description|abstract|\w*描述|\w*经过",
        "summary|details|report|document|tokens|words|data",
    ),
    "label": (
        "labels?",
        "class|causal|iscausal|causality|标签|类别|因果|是否因果",
        "category|cats|accept|target|classlabel|causallabel",
    ),
    "group": (
        "group|groupid",
        "pmid|(?:report|doc|document|event|ler|incident)(?:id|no|number)|报告编号|事件编号",
        "report|doc|document|ler",
    ),
    "id": ("id", "(?:sentence|text|record|row)id|编号"),
}
_LITERAL = re.compile(r"""\s*(?:\[\s*[\[\]{"'\d]|\{\s*["'])""")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Record:
    fields: Fields
    line: int
    """Its line or row; in a JSON array or Parquet, its position."""
    sheet: str | None = None
    problem: str | None = None
    """Why it could not be parsed."""


@lru_cache(maxsize=1024)
def simplified(name: str) -> str:
    """A name without case, width, spacing or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", name).casefold())


def names_for(role: Role, names: Iterable[str], options: ReadOptions) -> tuple[str, ...]:
    """Those of `names` that have the best claim to a role."""
    return _claimants(role, tuple(names), getattr(options, role))


@lru_cache(maxsize=256)
def _claimants(role: Role, names: tuple[str, ...], chosen: str | None) -> tuple[str, ...]:
    if chosen in names:
        return (chosen,)
    if chosen is not None:
        by_key = {simplified(name): name for name in names}
        keys = [simplified(part) for part in (chosen.split(",") if role == "text" else [chosen])]
        return tuple(by_key[key] for key in keys) if by_key.keys() >= set(keys) else ()
    for tier in _NAMES[role]:
        if found := tuple(name for name in names if re.fullmatch(tier, simplified(name))):
            return found
    return ()


def value_for(role: Role, fields: Fields, options: ReadOptions) -> Any:
    """The value in a role, or `None` if the record has no such field."""
    match names_for(role, fields, options):
        case ():
            return None
        case (name,):
            return fields[name]
        case names if role == "text" and options.text:
            return "\n\n".join(filter(None, (as_text(fields[name]) for name in names)))
        case names:
            choices = " or ".join(f"--read {role}={quoted(name)}" for name in names)
            raise BadFile(f"several columns could be the {role}. Choose with {choices}.")


def no_column(role: Role, names: Iterable[str], options: ReadOptions) -> BadFile:
    # A file with no header has report text in its place, which a message must not repeat.
    shown = [name for name in names if 0 < len(name) <= 30 and len(name.split()) <= 3]
    chosen = getattr(options, role)
    problem = f"has no column {chosen!r}" if chosen else f"has no column known to hold the {role}"
    among = f", one of: {', '.join(shown[:30])}" if shown else ", after adding a header row"
    return BadFile(f"{problem}. Name it with --read {role}=COLUMN{among}.")


def quoted(value: str) -> str:
    return value if re.fullmatch(r"[\w.,+-]+", value) else f'"{value}"'


def as_text(value: Any) -> str:
    """A cell or JSON value as it was typed: a workbook stores `1` as `1.0`."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bool():
            return str(value).lower()
        case float() if math.isnan(value):
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case list() | dict() | bytes():
            raise BadRecord("has a list or an object where a single value belongs")
    return str(value)


def decoded(value: Any) -> Any:
    """A table keeps a list in a cell as JSON or, if pandas wrote it, as Python."""
    if not isinstance(value, str):
        return value
    if _LITERAL.match(checked(value)):
        for parse in (from_json, ast.literal_eval):
            with suppress(ValueError, SyntaxError, RecursionError, MemoryError):
                return parse(value)
    return value if value.strip() else None


def name_for(role: Role, fields: Fields, options: ReadOptions) -> str | None:
    """A record's id or group."""
    texts = names_for("text", fields, options)
    value = value_for(role, {k: v for k, v in fields.items() if k not in texts}, options)
    return None if isinstance(value, list | dict) else checked(as_text(value).strip()) or None


def checked(text: str) -> str:
    if len(text) > limits.TEXT_CHARACTERS:
        raise BadRecord(f"is past the limit of {limits.TEXT_CHARACTERS:,} characters; split it up")
    if _SURROGATE.search(text):
        raise BadRecord(
            "has bytes of another encoding; name the right one with --read encoding=NAME"
        )
    return text
