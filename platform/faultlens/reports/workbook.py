"""The findings as an Excel workbook."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, islice, zip_longest
from pathlib import Path

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from faultlens.analysis.ranking import Citation, Ranking, actual_causes
from faultlens.reports.job import METHOD, Job

Cell = str | int | float | None
Row = Sequence[Cell]

# Excel holds 32,767 UTF-16 units in a cell, and a character can take two.
CELL_CHARACTERS = 16_383
SHEET_ROWS = 1_048_575
_PLACE = {"Report": 24, "Page": 7}


def write_workbook(path: Path, job: Job, ranking: Ranking) -> None:
    counts = dict.fromkeys(("Failed or was a cause", "Failed", "Was a cause", "Only mentioned"), 16)
    link = {"Status": 12, "Cause": 45, "Cue": 14, "Effect": 45, "Category": 26}
    verdict = {"Decision": 12, "Probability": 12, "Reason": 30}
    with Workbook(path, {"in_memory": True}) as book:
        for name, columns, rows in (
            ("About", {"Item": 28, "Value": 110}, _about(job)),
            ("Equipment", {"Equipment": 42, "Label": 14, **counts}, _equipment(ranking)),
            ("Categories", {"Category": 34, "Events": 10}, _categories(ranking)),
            ("Evidence", {"Equipment": 34, "Role": 13, **_PLACE, "Sentence": 100}, _cited(ranking)),
            ("Causes", {**_PLACE, **link, "Sentence": 90}, _causes(ranking)),
            ("Flagged", {**_PLACE, **verdict, "Sentence": 100}, _flagged(ranking)),
            ("No cause found", {"Report": 24, "Why": 34, "Source": 70}, _unexplained(ranking)),
            ("Reports", {"Report": 24, "Same event as": 24, "Source": 70}, _reports(ranking)),
            ("Not read", {"Source": 60, "Problem": 80}, _unread(job, ranking)),
        ):
            _add_sheets(book, name, columns, rows)


def _about(job: Job) -> Iterator[Row]:
    yield from (("Notice", notice) for notice in job.notices)
    yield from (job.summary.counts | job.provenance | METHOD).items()


def _equipment(ranking: Ranking) -> Iterator[Row]:
    for e in ranking.equipment:
        yield e.name, e.label, *map(len, (e.involved, e.failed, e.cause, e.only_mentioned))


def _categories(ranking: Ranking) -> Iterator[Row]:
    return ((name, len(tally)) for name, tally in ranking.categories)


def _cited(ranking: Ranking) -> Iterator[Row]:
    def quoted(citation: Citation) -> Row:
        analysis = ranking.analyses[citation.report]
        sentence = analysis.sentences[citation.sentence]
        return analysis.id, sentence.page, sentence.text

    for equipment in ranking.equipment:
        for role, tally in (("failed", equipment.failed), ("was a cause", equipment.cause)):
            yield from ((equipment.name, role, *quoted(cited)) for cited in tally.citations)


def _causes(ranking: Ranking) -> Iterator[Row]:
    for analysis in ranking.analyses:
        for sentence in analysis.sentences:
            counted = {part.start: ranking.categories_of(part) for part in actual_causes(sentence)}
            for record in sentence.causes:
                parts = [p.text if p else None for p in (record.cause, record.cue, record.effect)]
                under = "; ".join(counted.get(record.cause.start, ())) if record.cause else None
                yield analysis.id, sentence.page, record.standing, *parts, under, sentence.text


def _flagged(ranking: Ranking) -> Iterator[Row]:
    for analysis in ranking.analyses:
        for s in analysis.sentences:
            if s.flagged and (c := s.causal):
                yield analysis.id, s.page, c.decision, c.probability, c.reason, s.text


def _unexplained(ranking: Ranking) -> Iterator[Row]:
    for report, why in ranking.without_cause.items():
        yield ranking.analyses[report].id, why, ranking.analyses[report].source


def _reports(ranking: Ranking) -> Iterator[Row]:
    for at, (analysis, event) in enumerate(zip(ranking.analyses, ranking.events, strict=True)):
        yield analysis.id, ranking.analyses[event].id if event != at else None, analysis.source


def _unread(job: Job, ranking: Ranking) -> Iterator[Row]:
    yield from ((file.source, file.reason) for file in job.summary.unread)
    yield from ((a.id, warning) for a in ranking.analyses for warning in a.warnings)


def _add_sheets(book: Workbook, name: str, columns: dict[str, int], rows: Iterable[Row]) -> None:
    """What a cell cannot hold goes on in the next row, and what a sheet cannot, on another."""
    heading = book.add_format({"bold": True, "bg_color": "#E8ECF1", "text_wrap": True})
    body = book.add_format({"text_wrap": True, "valign": "top", "align": "left"})
    lines = (line for row in rows for line in zip_longest(*map(_pieces, row)))
    for number in count(1):
        page = list(islice(lines, SHEET_ROWS))
        if number > 1 and not page:
            return
        sheet = book.add_worksheet(name if number == 1 else f"{name} {number}")
        sheet.add_write_handler(str, _write_text)
        for column, width in enumerate(columns.values()):
            sheet.set_column(column, column, width, body)
        sheet.write_row(0, 0, list(columns), heading)
        for at, line in enumerate(page, 1):
            sheet.write_row(at, 0, line)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(page), len(columns) - 1)


def _pieces(cell: Cell) -> Row:
    if not isinstance(cell, str):
        return [cell]
    text = " ".join(cell.split())
    return [text[at : at + CELL_CHARACTERS] for at in range(0, len(text), CELL_CHARACTERS)]


def _write_text(sheet: Worksheet, row: int, column: int, text: str, *style: object) -> int:
    """Never as a formula or a link, nor as the raw XML that XlsxWriter takes `<r>…</r>` for."""
    if text.startswith("<r>"):
        return sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:])
    return sheet.write_string(row, column, text, *style)
