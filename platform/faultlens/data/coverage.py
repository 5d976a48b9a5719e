"""Which reports of an archive are written. A report is known by its file and its place in it."""

from collections.abc import Sequence
from dataclasses import dataclass


@dataclass(frozen=True, slots=True, order=True)
class Stretch:
    """What a file's reader gives at the places from `start` to before `stop`.

    The file's end takes a place too, so even a file that gives nothing has a stretch.
    """

    file: int
    """Its position in the archive's listing."""
    start: int
    stop: int
    last: bool
    checksum: int


class Coverage:
    def __init__(self, files: int) -> None:
        self._finished = bytearray(files)
        self._begun: dict[int, list[range]] = {}
        self._ends: dict[int, int] = {}

    @property
    def unfinished(self) -> int:
        return self._finished.count(0)

    def finished(self, file: int) -> bool:
        return bool(self._finished[file])

    def written(self, file: int) -> tuple[range, ...]:
        """The places of an unfinished file that need not be analysed again."""
        return tuple(self._begun.get(file, ()))

    def overlaps(self, stretches: Sequence[Stretch]) -> bool:
        return any(
            self.finished(new.file)
            or any(new.start < old.stop and old.start < new.stop for old in self.written(new.file))
            for new in stretches
        )

    def add(self, stretches: Sequence[Stretch]) -> None:
        for new in stretches:
            if new.last:
                self._ends[new.file] = new.stop
            joined = _joined([*self.written(new.file), range(new.start, new.stop)])
            self._begun[new.file] = joined
            if joined == [range(self._ends.get(new.file, 0))]:
                self._finished[new.file] = True
                del self._begun[new.file], self._ends[new.file]


def _joined(ranges: list[range]) -> list[range]:
    joined: list[range] = []
    for places in sorted(ranges, key=lambda places: places.start):
        adjoins = joined and joined[-1].stop == places.start
        joined.append(range(joined.pop().start, places.stop) if adjoins else places)
    return joined
