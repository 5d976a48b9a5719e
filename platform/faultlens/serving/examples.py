"""The answers that the OpenAPI schema shows for `EXAMPLE`."""

from typing import Any

from faultlens.core.document import Task
from faultlens.serving.messages import EXAMPLE


def answers(*tasks: Task) -> dict[int | str, dict[str, Any]]:
    """A route's `responses`, when the models of these tasks answer it."""
    entities = [
        _passage("feedwater pump", label="Equipment", score=0.99),
        _passage("seal", label="Component", score=0.97),
    ]
    inside = [[entity] if "ner" in tasks else [] for entity in entities]
    cause = {
        "status": "stated",
        "hypothetical": False,
        "cue": _passage("because"),
        "effect": _passage("The feedwater pump tripped", entities=inside[0]),
        "cause": _passage("its seal was worn", entities=inside[1]),
    }
    found: dict[Task, dict[str, Any]] = {
        "ner": {"entities": entities},
        "causal": {"causal": {"probability": 0.98, "decision": "causal"}, "causes": [cause]},
    }
    example = {
        "id": "1",
        "text": EXAMPLE,
        "models": {task: f"{task}:1" for task in tasks},
        "sentences": [_passage(EXAMPLE, **{k: v for t in tasks for k, v in found[t].items()})],
    }
    responses: dict[int | str, dict[str, Any]] = {
        200: {"content": {"application/json": {"example": example}}}
    }
    if len(tasks) == 1:
        responses[404] = {"description": "The server has no model for this task."}
    return responses


def _passage(text: str, **more: object) -> dict[str, Any]:
    start = EXAMPLE.index(text)
    return {"start": start, "end": start + len(text), "text": text, **more}
