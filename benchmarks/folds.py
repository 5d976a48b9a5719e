"""LERCause in five folds by report: F1, and what the review band finds and costs.

    python benchmarks/folds.py [OPTION...]

The options go to `faultlens train bert`. Each fold's dev and calibration reports come out of its
own training reports.
"""

import json
import sys
from statistics import mean, stdev

from commands import faultlens, home

from faultlens.data.datasets import load_labelled
from faultlens.data.splits import folds
from faultlens.data.writers import jsonl_lines

FOLDS = 5


def measure(options: str) -> dict:
    rows = []
    for number, sides in enumerate(folds(load_labelled("lercause:all", "causal"), FOLDS)):
        kept, held = (home() / f"lercause-{number}-{side}.jsonl" for side in ("kept", "held"))
        for file, documents in zip((kept, held), sides, strict=True):
            file.write_text("".join(jsonl_lines(documents)), encoding="utf-8")
        trained = faultlens(f"train bert --data {kept} --name fold-{number} {options}")
        scores = faultlens(f"evaluate {trained['best']['ref']} --data {held} --worst 0")
        figures = {"dev_f1": trained["best"]["dev_f1"], "f1": scores["f1"]}
        rows.append(figures | (scores["with_review"] or {}) | {"seconds": trained["seconds"]})
    columns = {name: [row[name] for row in rows] for name in rows[0]}
    return {name: {"mean": mean(v), "sd": stdev(v), "folds": v} for name, v in columns.items()}


if __name__ == "__main__":
    print(json.dumps(measure(" ".join(sys.argv[1:]))))
