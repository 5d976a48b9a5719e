"""An evaluation or a comparison as tables for a terminal."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import RenderableType, group
from rich.table import Column, Table
from rich.text import Text

from faultlens.analysis.evaluation import Estimate, Evaluation
from faultlens.analysis.mistakes import Mistake
from faultlens.reports.terminal import one_line

if TYPE_CHECKING:
    from faultlens.analysis.comparison import Comparison, Row, Spread


@group()
def evaluation_tables(evaluation: Evaluation) -> Iterator[RenderableType]:
    size = f"{evaluation.records:,} records in {evaluation.groups:,} groups"
    yield Text(f"{one_line(evaluation.ref)} on {size}\n", "bold")
    table = _table("Type", "Precision", "Recall", "F1", "F1, 95% interval", "Support")
    if evaluation.task == "ner":
        for label, estimate in evaluation.types.items():
            table.add_row(one_line(label), *_cells(estimate))
    whole = "all types" if evaluation.task == "ner" else "causal"
    table.add_row(whole, *_cells(evaluation), style="bold")
    if evaluation.unseen:
        table.add_row("not trained on", *_cells(evaluation.unseen), style="bold")
    yield table
    errors = ", ".join(f"{n:,} {kind.replace('_', ' ')}" for kind, n in evaluation.errors.items())
    yield Text(f"\nAccuracy: {evaluation.accuracy:.4f} of records have no error. Errors: {errors}.")
    if flags := evaluation.with_review:
        yield Text(f"With review: recall {flags.recall:.4f}, flagging {flags.flagged:.1%}.")
    if evaluation.worst:
        yield Text("\nThe worst errors", "bold")
        listing = Table.grid(Column(no_wrap=True), Column(overflow="fold"), padding=(0, 2))
        for mistake in evaluation.worst:
            listing.add_row(Text(mistake.kind.replace("_", " "), "red"), _described(mistake))
        yield listing
    yield from _caveats(evaluation.warnings, evaluation.notice)


@group()
def comparison_tables(comparison: "Comparison") -> Iterator[RenderableType]:
    rows = comparison.rows
    fractions = sorted({row.fraction for row in rows})
    final = [row for row in rows if row.fraction == fractions[-1]]
    yield Text(one_line(comparison.design), "bold")
    share = f", on {100 * fractions[-1]:g}% of the training data" * (fractions[-1] < 1)
    yield Text(f"Scores in %, as mean ± standard deviation{share}\n")
    table = _table("Model", "Prec.", "Recall", "Acc.", "F1", "Behind", "Beyond noise")
    for row in final:
        means = (f"{100 * spread.mean:.1f}" for spread in (row.precision, row.recall, row.accuracy))
        best = row.model == comparison.best
        verdict = ["best", ""] if best else [f"{100 * row.behind:.1f}", _verdict(row)]
        table.add_row(one_line(row.model), *means, _spread(row.f1), *verdict, style="bold" * best)
    yield table
    if len(fractions) > 1:
        yield Text("\nF1 by amount of training data\n", "bold")
        yield _learning_curves(rows, [row.model for row in final], fractions)
    encoders: dict[str, list[str]] = {}
    for row in final:
        if encoder := row.params.get("encoder"):
            encoders.setdefault(encoder, []).append(row.model)
    yield Text()
    for encoder, models in encoders.items():
        yield Text(one_line(f"Encoder of {', '.join(models)}: {encoder}"), "dim")
    if any(row.p_value is not None for row in final):
        yield Text(f"Beyond noise: {comparison.method}.", "dim")
    yield from _caveats(comparison.warnings, comparison.notice)


def _learning_curves(rows: list["Row"], models: list[str], fractions: list[float]) -> Table:
    cells = {(row.fraction, row.model): row for row in rows}
    table = _table("Share", "Records", *map(one_line, models))
    for column in table.columns[2:]:
        column.no_wrap, column.overflow = False, "fold"
    for fraction in fractions:
        line = [cells[fraction, model] for model in models]
        size = f"{line[0].train_records:,}"
        table.add_row(f"{100 * fraction:g}%", size, *(_spread(row.f1) for row in line))
    return table


def _spread(spread: "Spread") -> str:
    return f"{100 * spread.mean:.1f}" + ("" if spread.sd is None else f" ± {100 * spread.sd:.1f}")


def _verdict(row: "Row") -> str:
    if row.p_value is None:
        return "unknown"
    p_value = "p<0.001" if row.p_value < 0.001 else f"p={row.p_value:.3f}"
    return f"{'yes' if row.beyond_noise else 'no'}, {p_value}"


def _caveats(warnings: list[str], notice: str | None) -> Iterator[Text]:
    yield from (Text(f"\n{one_line(warning)}", "yellow") for warning in warnings)
    if notice:
        yield Text(f"\n{one_line(notice)}", "dim")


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
    return Text.assemble(one_line(mistake.text), "\n", (one_line(", ".join(facts)), "dim"))
