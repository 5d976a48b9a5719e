"""JSON lines, and files that hold one JSON array or object."""

import re
from collections.abc import Iterator
from typing import Any

from pydantic_core import from_json

from faultlens.core.errors import FaultlensError
from faultlens.data.files import File
from faultlens.data.formats.fields import Record

_WRAPPERS = ("documents", "records", "reports", "data", "items", "results")


def is_json(head: str) -> bool:
    return re.match(r'\s*(?:\{\s*["}]|\[\s*(?:[{\]]|\[\s*["\[{]))', head) is not None


def json_records(file: File, head: str, encoding: str | None) -> Iterator[Record]:
    if _is_lines(head):
        yield from _lines(file, encoding)
        return
    try:
        value = _parse(file.text(encoding))
    except ValueError as error:
        raise FaultlensError(f"{file.source}: is not valid JSON: {error}.") from None
    for position, item in enumerate(_items(value), 1):
        yield _record(item, position)


def _is_lines(head: str) -> bool:
    """Tell by more than the first line, which may be the broken one."""
    first, _, rest = head.strip().partition("\n")
    if first.startswith("{"):
        return not rest or first.rstrip().endswith("}") or rest.startswith("{")
    return not first.startswith("[")


def _lines(file: File, encoding: str | None) -> Iterator[Record]:
    for number, line in enumerate(file.lines(encoding), 1):
        if line.strip():
            try:
                items = _items(_parse(line))
            except ValueError as error:
                reason = str(error).partition(" at line")[0]
                yield Record({}, number, problem=f"is not valid JSON: {reason}")
            else:
                yield from (_record(item, number) for item in items)


def _parse(text: str) -> Any:
    """This parser stops at 200 levels of nesting, and refuses lone surrogates."""
    return from_json(text.encode(errors="surrogatepass"))


def _items(value: Any) -> list[Any]:
    if isinstance(value, dict) and "text" not in value:
        for inner in map(value.get, _WRAPPERS):
            if isinstance(inner, list) and inner and isinstance(inner[0], dict):
                return inner
    return value if isinstance(value, list) else [value]


def _record(item: Any, line: int) -> Record:
    if isinstance(item, dict):
        return Record(item, line)
    return Record({}, line, problem="is not a JSON object")
