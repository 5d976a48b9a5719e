"""An evaluation as tables for a terminal."""

from collections.abc import Iterator

from rich.console import Group, RenderableType
from rich.table import Column, Table
from rich.text import Text

from faultlens.analysis.evaluation import Estimate, Evaluation
from faultlens.analysis.mistakes import Mistake
from faultlens.reports.terminal import _plain


def evaluation_tables(evaluation: Evaluation) -> Group:
    return Group(*_evaluation_parts(evaluation))


def _evaluation_parts(evaluation: Evaluation) -> Iterator[RenderableType]:
    size = f"{evaluation.records:,} records in {evaluation.groups:,} groups"
    yield Text(f"{_plain(evaluation.ref)} on {size}\n", "bold")
    table = _table("Type", "Precision", "Recall", "F1", "F1, 95% interval", "Support")
    if evaluation.task == "ner":
        for label, estimate in evaluation.types.items():
            table.add_row(_plain(label), *_cells(estimate))
    whole = "all types" if evaluation.task == "ner" else "causal"
    table.add_row(whole, *_cells(evaluation), style="bold")
    if evaluation.unseen:
        table.add_row("not trained on", *_cells(evaluation.unseen), style="bold")
    yield table
    errors = ", ".join(f"{n:,} {kind.replace('_', ' ')}" for kind, n in evaluation.errors.items())
    yield Text(f"\nAccuracy: {evaluation.accuracy:.4f} of records have no error. Errors: {errors}.")
    if evaluation.worst:
        yield Text("\nThe worst errors", "bold")
        listing = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
        for mistake in evaluation.worst:
            listing.add_row(Text(mistake.kind.replace("_", " "), "red"), _described(mistake))
        yield listing
    yield from (Text(f"\n{_plain(warning)}", "yellow") for warning in evaluation.warnings)
    if evaluation.notice:
        yield Text(f"\n{_plain(evaluation.notice)}", "dim")


def _table(first: str, *figures: str) -> Table:
    columns = (Column(heading, justify="right", no_wrap=True) for heading in figures)
    return Table(Column(first, overflow="fold"), *columns, box=None, pad_edge=False)


def _cells(estimate: Estimate) -> list[str]:
    scores = (f"{score:.4f}" for score in (estimate.precision, estimate.recall, estimate.f1))
    interval = "{:.3f} to {:.3f}".format(*estimate.intervals.f1) if estimate.intervals else ""
    return [*scores, interval, f"{estimate.support:,}"]


def _described(mistake: Mistake) -> Text:
    mentions = {"expected": mistake.expected, "found": mistake.found}
    facts = [f"{role} [{m.text} · {m.label}]" for role, m in mentions.items() if m]
    if mistake.confidence is not None:
        facts.append(f"confidence {mistake.confidence:.2f}")
    facts.append(f"{mistake.source}:{mistake.line}" if mistake.line else f"record {mistake.id}")
    return Text.assemble(_plain(mistake.text), "\n", (_plain(", ".join(facts)), "dim"))
