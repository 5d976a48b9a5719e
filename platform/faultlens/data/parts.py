"""An archive cut up: into shards of files for readers, and their reports into parts to analyse."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain, islice
from typing import NamedTuple

from faultlens.core.document import Document
from faultlens.data.coverage import Coverage, Stretch
from faultlens.data.fetching import NotFetched, fetched_reports
from faultlens.data.files import File
from faultlens.data.options import ReadOptions
from faultlens.data.reports import Unreadable

PART_CHARACTERS = 500_000
# What a report costs in a part however short it is.
_OVERHEAD = 100
_SHARD_FILES = 500
# A PDF is many times the size of its text, and each shard ends in a short part.
_SHARD_PARTS = 32

Item = Document | Unreadable | None
"""What a place in a file holds. `None` is its end."""


class Pending(NamedTuple):
    number: int
    file: File
    written: tuple[range, ...]


Shard = list[Pending]


@dataclass
class Part:
    stretches: list[Stretch] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    unread: list[Unreadable] = field(default_factory=list)
    size: int = 0

    def add(self, file: int, place: int, item: Item) -> None:
        start, checksum = place, 0
        if self.stretches and (self.stretches[-1].file, self.stretches[-1].stop) == (file, place):
            before = self.stretches.pop()
            start, checksum = before.start, before.checksum
        self.stretches.append(Stretch(file, start, place + 1, not item, _summed(checksum, item)))
        if isinstance(item, Document):
            self.documents.append(item)
            self.size += len(item.text) + _OVERHEAD
        elif item:
            self.unread.append(item)
            self.size += _OVERHEAD


def shards(files: Sequence[File], coverage: Coverage, part_size: int) -> list[Shard]:
    """What is left to do. The cuts fall as they did before, whatever has been done since."""
    cut: list[Shard] = [[]]
    size = count = 0
    for number, file in enumerate(files):
        if count == _SHARD_FILES or size + file.size > _SHARD_PARTS * part_size:
            cut.append([])
            size = count = 0
        size, count = size + file.size, count + 1
        if not coverage.finished(number):
            cut[-1].append(Pending(number, file, coverage.written(number)))
    return [shard for shard in cut if shard]


def read_parts(shard: Shard, options: ReadOptions, part_size: int) -> Iterator[Part | Unreadable]:
    """A file that could not be fetched comes alone: no part covers the rest of it."""
    part = Part()
    for number, file, written in shard:
        try:
            for place, item in enumerate(_items(file, options)):
                if any(place in places for places in written):
                    continue
                if item and part.size >= part_size:
                    yield part
                    part = Part()
                part.add(number, place, item)
        except NotFetched as error:
            yield Unreadable(file.source, f"could not be fetched ({error})")
    if part.stretches:
        yield part


def still_holds(file: File, stretches: Iterable[Stretch], options: ReadOptions) -> bool:
    """Whether the file gives, in these stretches, just what it gave when they were read."""
    items, at = _items(file, options), 0
    for stretch in sorted(stretches):
        within = islice(items, stretch.start - at, stretch.stop - at)
        if reduce(_summed, within, 0) != stretch.checksum:
            return False
        at = stretch.stop
    return True


def _items(file: File, options: ReadOptions) -> Iterator[Item]:
    return chain(fetched_reports(file, options), [None])


def _summed(checksum: int, item: Item) -> int:
    return zlib.crc32(repr(item).encode(), checksum)
