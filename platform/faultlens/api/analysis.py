"""`load` and `analyze`: answers in this process, with no server."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from faultlens.analysis.analyzer import Analyzer
from faultlens.core.document import Document
from faultlens.core.errors import FaultlensError
from faultlens.core.results import Analysis
from faultlens.data.options import DEFAULTS, ReadOptions
from faultlens.data.reports import Unreadable, read_reports
from faultlens.inference.model import Model
from faultlens.store.folder import home
from faultlens.store.registry import Registry


def load(*refs: str | Path) -> Analyzer:
    """An analyzer with the given models, one for each task; with none, `ner` and `causal`."""
    registry = Registry(home())
    versions = [registry.resolve(str(ref)) for ref in refs or registry.choose(None, None).values()]
    if len({version.card.task for version in versions}) < len(versions):
        raise FaultlensError(f"Give at most one model for each task, not {refs}.")
    return Analyzer([Model.load(version) for version in versions])


def analyze(
    files: str | Path | Iterable[str | Path],
    *,
    ner: str | None = None,
    causal: str | None = None,
    read: ReadOptions = DEFAULTS,
    on_unreadable: Callable[[Unreadable], None] | None = None,
) -> Iterator[Analysis]:
    """Each report's analysis, in order.

    A file that cannot be read costs only itself. It goes to `on_unreadable`, or without one is
    raised as an error once all the others have been given.
    """
    refs = Registry(home()).choose(ner, causal)
    reports = read_reports([files] if isinstance(files, str | Path) else files, read)
    skipped: list[Unreadable] = []

    def documents() -> Iterator[Document]:
        for report in reports:
            if isinstance(report, Unreadable):
                (on_unreadable or skipped.append)(report)
            else:
                yield report

    yield from load(*refs.values()).stream(documents())
    if skipped:
        listed = "\n".join(f"{file.source}: {file.reason}" for file in skipped)
        raise FaultlensError(f"{len(skipped)} could not be read:\n{listed}")
