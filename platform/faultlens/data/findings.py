"""What was repaired, refused or worth knowing while reading. A finding never quotes the text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

Action = Literal["refused", "left out", "repaired", "note"]

LINKS_UNUSED = "relations, events and attributes are not used; their spans are"


class BadRecord(Exception):
    """One record cannot be read; the rest of its file can."""


class BadFile(Exception):
    """A file cannot be read as it is. `files.reading` puts its name before the message."""


@dataclass(frozen=True, slots=True)
class Finding:
    action: Action
    reason: str
    source: str | None = None
    line: int | None = None
    detail: str | None = None
    """What differs between findings of one reason, such as a span's offsets."""

    @property
    def place(self) -> str:
        where = ":".join(str(part) for part in (self.source, self.line) if part is not None)
        return f"{where} ({self.detail})" if self.detail else where


def summarise(findings: Iterable[Finding], shown: int | None = 3) -> Iterator[str]:
    """One message for each kind of finding, with its count and its first `shown` places."""
    places = defaultdict(list)
    for finding in findings:
        places[finding.action, finding.reason].append(finding.place)
    for (action, reason), found in places.items():
        rest = len(found[shown:]) if shown else 0
        more = f" and {rest:,} more" if rest else ""
        yield f"{action.capitalize()} ({len(found):,}): {reason}. At {', '.join(found[:shown])}{more}."
