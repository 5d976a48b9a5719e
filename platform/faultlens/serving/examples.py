"""The answers that the OpenAPI schema shows: those for `EXAMPLE`, and the refusals."""

from typing import Any

from faultlens.core.document import Task
from faultlens.serving.messages import EXAMPLE

Responses = dict[int | str, dict[str, Any]]

_RETRY = {"Retry-After": {"description": "Seconds to wait.", "schema": {"type": "integer"}}}
STARTING: Responses = {503: {"description": "A replica is starting.", "headers": _RETRY}}
REFUSALS: Responses = {
    400: {"description": "The body cannot be decoded."},
    401: {"description": "The server has an API key, and this is not it."},
    403: {"description": "The caller is another machine, or another site's page."},
    413: {"description": "The body is too large."},
    429: {"description": "The server is busy.", "headers": _RETRY},
    **STARTING,
}


def answers(*tasks: Task) -> Responses:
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
    responses: Responses = {200: {"content": {"application/json": {"example": example}}}}
    if len(tasks) == 1:
        responses[404] = {"description": "The server has no model for this task."}
    return responses


def _passage(text: str, **more: object) -> dict[str, Any]:
    start = EXAMPLE.index(text)
    return {"start": start, "end": start + len(text), "text": text, **more}
