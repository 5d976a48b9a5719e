"""What was repaired, refused or worth knowing while reading. A finding never quotes the text."""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Literal, get_args

Action = Literal["refused", "left out", "repaired", "note"]
Warn = Callable[[str], None]

log_warning: Warn = logging.getLogger("faultlens").warning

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


def summarise(findings: Iterable[Finding], shown: int = 3) -> Iterator[str]:
    """One message for each kind of finding, with its count and its first few places."""
    for (action, reason), found in by_kind(findings).items():
        places = ", ".join(finding.place for finding in found[:shown])
        more = f" and {len(found) - shown:,} more" if len(found) > shown else ""
        yield f"{action.capitalize()} ({len(found):,}): {reason}. At {places}{more}."


def by_kind(findings: Iterable[Finding]) -> dict[tuple[Action, str], list[Finding]]:
    """The gravest kinds first."""
    kinds = defaultdict(list)
    for finding in sorted(findings, key=lambda finding: get_args(Action).index(finding.action)):
        kinds[finding.action, finding.reason].append(finding)
    return kinds
