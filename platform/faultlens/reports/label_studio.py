"""Predictions as Label Studio tasks, one for each sentence, for people to correct."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from faultlens.core.results import Analysis, Sentence
from faultlens.reports.job import Job
from faultlens.reports.rows import Add

SUFFIX = ".ls.json"

# A browser counts CRLF as one character. A space for each keeps every offset as it is.
_ONE_LINE = str.maketrans("\r\n", "  ")


def tasks(analysis: Analysis) -> list[dict[str, Any]]:
    return [
        {
            "data": {
                "id": f"{analysis.id}#{number}",
                "group": analysis.group or analysis.id,
                "text": sentence.text.translate(_ONE_LINE),
            },
            "predictions": [{"model_version": str(analysis.models), "result": _results(sentence)}],
        }
        for number, sentence in enumerate(analysis.sentences, 1)
    ]


@contextmanager
def task_writer(path: Path, job: Job) -> Iterator[Add]:
    """One JSON array, which is all that Label Studio imports, written a task at a time."""
    separators = chain([""], repeat(","))
    with path.open("w", encoding="utf-8") as file:
        file.write("[")
        yield lambda analysis: file.writelines(
            f"{next(separators)}\n{json.dumps(task, ensure_ascii=False)}"
            for task in tasks(analysis)
        )
        file.write("\n]\n")


def _results(sentence: Sentence) -> list[dict[str, Any]]:
    """Label Studio counts code points. Its old versions counted UTF-16 units, and what they
    export is set right on reading by the text that each span carries."""
    results = [
        _result(
            "entities",
            "labels",
            start=entity.start - sentence.start,
            end=entity.end - sentence.start,
            text=entity.text.translate(_ONE_LINE),
            labels=[entity.label],
        )
        for entity in sentence.entities or ()
    ]
    # Under review there is no prediction to accept, so a person must choose.
    if sentence.causal and sentence.causal.decision != "review":
        results.append(_result("causal", "choices", choices=[sentence.causal.decision]))
    return [{"id": f"r{number}", **result} for number, result in enumerate(results)]


def _result(control: str, kind: str, **value: object) -> dict[str, Any]:
    return {"from_name": control, "to_name": "text", "type": kind, "value": value}
