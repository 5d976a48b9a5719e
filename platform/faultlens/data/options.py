"""What a user can say about a file when its content leaves room for doubt."""

import codecs
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, field_validator

from faultlens.core.config import Config


def _split(value: object) -> object:
    return [name.strip() for name in value.split(",")] if isinstance(value, str) else value


Names = Annotated[tuple[str, ...], BeforeValidator(_split)]
OffsetUnit = Literal["characters", "utf16", "bytes", "lf", "tokens"]


class ReadOptions(Config):
    """On the command line each of these is `--read key=value`."""

    text: str | None = None
    """The column or field of the text, or several to join. In CoNLL, a column's number."""
    label: str | None = None
    """The column or field of the class, spans or tags. In CoNLL, a column's number."""
    group: str | None = None
    """The column or field that says which report a record is from."""
    id: str | None = None
    causal: Names = ()
    """The labels that mean causal; all others then mean not causal."""
    tag_names: Names = ()
    """The names of tags that are stored as 0, 1, 2 and so on."""
    label_depth: Annotated[int, Field(ge=1)] | None = None
    """How many levels to keep of entity labels that are paths, such as `State/Failed`."""
    offsets: OffsetUnit | None = None
    """What spans' offsets count. `lf` is characters, with CRLF as one."""
    empty: Literal["negative", "unlabelled"] | None = None
    """What an empty list of spans means in doccano's exports."""
    encoding: str | None = None
    separator: Annotated[str, Field(min_length=1, max_length=1)] | None = None
    dev_share: Annotated[float, Field(gt=0, lt=1)] = 0.125
    """The share of reports held out when there is no dev data."""

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            "".encode(name or "utf-8")
        except LookupError:
            raise ValueError("Name an encoding such as utf-8, cp1252 or gb18030") from None
        return name and codecs.lookup(name).name

    @field_validator("separator", mode="before")
    @classmethod
    def _spelled_tab(cls, separator: object) -> object:
        return "\t" if separator in ("tab", r"\t") else separator


DEFAULTS = ReadOptions()
