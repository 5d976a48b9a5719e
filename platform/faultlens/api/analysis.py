"""`load`, `analyze` and `report`: answers in this process, with no server."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

from faultlens.analysis.analyzer import Analyzer
from faultlens.analysis.ranking import Ranking, equipment_labels
from faultlens.core.document import Document
from faultlens.core.errors import FaultlensError, unknown
from faultlens.core.results import Analysis
from faultlens.data.options import DEFAULTS, ReadOptions
from faultlens.data.reports import Unreadable, read_reports
from faultlens.data.terms import read_terms, starter
from faultlens.inference.model import Model
from faultlens.models.glossary import Glossary
from faultlens.reports.job import Job, Summary
from faultlens.reports.outputs import check_formats, write_outputs
from faultlens.store.folder import home
from faultlens.store.registry import Registry

Paths = str | Path | Iterable[str | Path]


def load(*refs: str | Path) -> Analyzer:
    """An analyzer with the given models, one for each task; with none, `ner` and `causal`."""
    registry = Registry(home())
    versions = [registry.resolve(str(ref)) for ref in refs or registry.choose(None, None).values()]
    if len({version.card.task for version in versions}) < len(versions):
        raise FaultlensError(f"Give at most one model for each task, not {refs}.")
    return Analyzer([Model.load(version) for version in versions])


def analyze(
    files: Paths,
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
    skipped: list[Unreadable] = []
    documents = _readable(read_reports(listed(files), read), on_unreadable or skipped.append)
    yield from load(*refs.values()).stream(documents)
    if skipped:
        lines = "\n".join(f"{file.source}: {file.reason}" for file in skipped)
        raise FaultlensError(f"{len(skipped)} could not be read:\n{lines}")


def report(
    files: Paths,
    outputs: Paths,
    *,
    ner: str | None = None,
    causal: str | None = None,
    categories: str | Path | None = None,
    equipment: Sequence[str] = (),
    read: ReadOptions = DEFAULTS,
    on_analysis: Callable[[Analysis], None] | None = None,
    on_unreadable: Callable[[Unreadable], None] | None = None,
) -> Summary:
    """Analyze the files once, and write each output in the format that its extension names.

    `categories` is a table of terms and labels, and `equipment` the entity labels to rank.
    """
    inputs, targets = listed(files), [Path(output) for output in listed(outputs)]
    check_formats(targets)
    refs = Registry(home()).choose(ner, causal)
    reports = read_reports(inputs, read)
    table = categories or starter("categories")
    glossary = Glossary(read_terms(table))
    analyzer = load(*refs.values())
    rank = partial(Ranking, categories=glossary, labels=_ranked_labels(analyzer, equipment))
    job = Job(analyzer.models, Path(categories).name if categories else "The starter categories.")

    def skip(file: Unreadable) -> None:
        job.summary.unread.append(file)
        if on_unreadable:
            on_unreadable(file)

    def analyses() -> Iterator[Analysis]:
        for analysis in analyzer.stream(_readable(reports, skip)):
            job.summary.add(analysis)
            if on_analysis:
                on_analysis(analysis)
            yield analysis
        if not job.summary.reports:
            raise FaultlensError("No report could be read.")

    write_outputs(analyses(), targets, [*inputs, table], job, rank)
    return job.summary


def listed(paths: Paths) -> list[str | Path]:
    return [paths] if isinstance(paths, str | Path) else list(paths)


def _readable(
    reports: Iterable[Document | Unreadable], skip: Callable[[Unreadable], None]
) -> Iterator[Document]:
    for found in reports:
        if isinstance(found, Unreadable):
            skip(found)
        else:
            yield found


def _ranked_labels(analyzer: Analyzer, chosen: Sequence[str]) -> Sequence[str]:
    labels = [label for m in analyzer.models if m.card.task == "ner" for label in m.card.labels]
    for label in chosen:
        if not labels:
            raise FaultlensError(f"--equipment {label} needs an entity model. Give one with --ner.")
        if label not in labels:
            raise unknown("--equipment label", label, labels)
    return chosen or equipment_labels(labels)
