"""Precision and recall of the cause rules and the starter glossary on held-out sentences.

    python benchmarks/causes.py REPORTS ZH_FAULTS_DEV

`cause_labels.jsonl` holds model-made labels, as offsets into the NRC reports in the folder REPORTS
and into zh-faults' dev.txt. docs/analyst.md says how the sentences were drawn.
"""

import argparse
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from faultlens.analysis.causes.records import cause_records
from faultlens.core.document import Document
from faultlens.core.results import Cause, Passage, Sentence
from faultlens.core.scores import Counts
from faultlens.data.reports import read_reports
from faultlens.data.terms import read_terms, starter
from faultlens.models.glossary import Glossary

LABELS = Path(__file__).with_name("cause_labels.jsonl")
PARTS = ("cause", "effect")

Edges = Sequence[int]
Label = dict[str, Any]


def overlap(found: Passage | None, gold: Edges | None) -> float:
    """The characters in both, as a share of those in either. Two empty parts agree."""
    if not found or not gold:
        return float(not found and not gold)
    shared = min(found.end, gold[1]) - max(found.start, gold[0])
    return max(shared, 0) / (max(found.end, gold[1]) - min(found.start, gold[0]))


def same_link(record: Cause, gold: Label) -> bool:
    return record.status == gold["status"] and overlap(record.cue, gold["cue"]) > 0


def agrees(record: Cause, gold: Label, least: float, parts: Sequence[str] = PARTS) -> bool:
    return same_link(record, gold) and all(
        overlap(getattr(record, part), gold[part]) >= least for part in parts
    )


RECORD_TESTS: dict[str, Callable[[Cause, Label], bool]] = {
    "cue and status": same_link,
    "parts given overlap": lambda r, g: agrees(r, g, 0.5, [p for p in PARTS if getattr(r, p)]),
    "both parts overlap": lambda r, g: agrees(r, g, 0.5),
    "both parts exact": lambda r, g: agrees(r, g, 1.0),
}
TERM_TESTS: dict[str, Callable[[Any, Edges], bool]] = {
    "overlap": lambda span, gold: span.start < gold[1] and gold[0] < span.end,
    "exact": lambda span, gold: [span.start, span.end] == gold,
}


def tally(found: Sequence[Any], gold: Sequence[Any], test: Callable[[Any, Any], bool]) -> Counts:
    """Each label is matched at most once."""
    left = list(gold)
    for answer in found:
        if match := next((label for label in left if test(answer, label)), None):
            left.remove(match)
    correct = len(gold) - len(left)
    return Counts(correct, len(found) - correct, len(left))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reports", type=Path)
    parser.add_argument("zh_faults_dev", type=Path)
    given = parser.parse_args()
    texts = {r.id: r.text for r in read_reports([given.reports]) if isinstance(r, Document)}
    for record in map(json.loads, given.zh_faults_dev.read_bytes().splitlines()):
        texts[record["id"]] = "".join(record["text"])

    glossary = Glossary(read_terms(starter("glossary")))
    totals: dict[str, Counts] = defaultdict(Counts)
    for label in map(json.loads, LABELS.read_bytes().splitlines()):
        start, end = label["start"], label["end"]
        sentence = Sentence(start=start, end=end, text=texts[label["id"]][start:end])
        records = cause_records(sentence)
        for name, test in RECORD_TESTS.items():
            totals[f"{label['language']} records, {name}"] += tally(records, label["causes"], test)
        if "equipment" in label:
            spans = [span.shifted(start) for span in glossary.find(sentence.text)]
            for name, matches in TERM_TESTS.items():
                totals[f"en glossary, {name}"] += tally(spans, label["equipment"], matches)
    for name, c in totals.items():
        print(
            f"{name:34} precision {c.precision:6.1%} of {c.correct + c.spurious:3}"
            f"   recall {c.recall:6.1%} of {c.support:3}"
        )


if __name__ == "__main__":
    main()
