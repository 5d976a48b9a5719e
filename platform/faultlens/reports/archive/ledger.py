"""The one gate to a run's output, which lets no report through twice."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from faultlens.core.errors import FaultlensError
from faultlens.data.coverage import Coverage, Stretch
from faultlens.data.fetching import NotFetched
from faultlens.data.files import File
from faultlens.data.options import ReadOptions
from faultlens.data.parts import still_holds
from faultlens.data.reports import Unreadable
from faultlens.reports.archive.manifest import changed, touched
from faultlens.reports.archive.output import Output
from faultlens.reports.archive.results import Receipt, Result
from faultlens.reports.job import Summary


class Ledger:
    def __init__(
        self, output: Output, files: Sequence[File], on_unreadable: Callable[[Unreadable], None]
    ) -> None:
        self._output, self._files, self._on_unreadable = output, files, on_unreadable
        self.coverage = Coverage(len(files))
        self.summary = Summary()
        self.unfetched: set[str] = set()

    def __str__(self) -> str:
        finished, files = len(self._files) - self.coverage.unfinished, len(self._files)
        return f"{self.summary.reports:,} reports written, {finished:,} of {files:,} files done."

    def recall(self, options: ReadOptions) -> None:
        """Take in the parts of an earlier run. Nothing is altered unless its inputs are intact."""
        doubted = touched(self._files, self._output.listed())
        to_check: dict[int, list[Stretch]] = defaultdict(list)
        discarded = []
        for name, receipt in self._output.receipts():
            if receipt is None or self.coverage.overlaps(receipt.stretches):
                discarded.append(name)
                continue
            self._count(receipt)
            for stretch in receipt.stretches:
                if stretch.file in doubted:
                    to_check[stretch.file].append(stretch)
        for number, stretches in to_check.items():
            file = self._files[number]
            try:
                if not still_holds(file, stretches, options):
                    raise changed(f"{file.source} has been edited")
            except NotFetched as error:
                raise FaultlensError(f"Cannot fetch {file.source}: {error}. Try again.") from None
        self._output.reopen(discarded, complete=not self.coverage.unfinished)

    def enter(self, outcome: Result | Unreadable) -> None:
        """A worker that Ray has restarted can give a result again."""
        if isinstance(outcome, Result):
            if not self.coverage.overlaps(outcome.receipt.stretches):
                self._output.add(outcome)
                self._count(outcome.receipt)
        elif outcome.source not in self.unfetched:
            self.unfetched.add(outcome.source)
            self._tell(Summary(unread=[outcome]))

    def _count(self, receipt: Receipt) -> None:
        self.coverage.add(receipt.stretches)
        self._tell(receipt.summary)

    def _tell(self, summary: Summary) -> None:
        self.summary.merge(summary)
        for file in summary.unread:
            self._on_unreadable(file)
