"""Label Studio's JSON export, recast as one plain record for each annotator."""

from typing import Any

from faultlens.data.formats.fields import Fields
from faultlens.data.options import ReadOptions


def is_task(fields: Fields) -> bool:
    return isinstance(fields.get("data"), dict)


def own_fields(record: Fields) -> Fields:
    """A record's fields. A task's are those imported, under its id unless they have one."""
    return {"id": record.get("id"), **record["data"]} if is_task(record) else record


def field_names(fields: Fields) -> list[str]:
    """What an option can name in a record; in a task, its data and its labelling controls."""
    if not is_task(fields):
        return list(fields)
    results = (result for done in _done(fields) for result in done.get("result") or ())
    return [*own_fields(fields), *(result.get("from_name", "") for result in results)]


def _done(task: Fields) -> list[dict[str, Any]]:
    """A skipped task and a model's predictions are not labels."""
    return [
        annotation
        for annotation in task.get("annotations") or task.get("completions") or ()
        if not annotation.get("was_cancelled") and not annotation.get("skipped")
    ]


def annotations(task: Fields, options: ReadOptions) -> list[dict[str, list[Any]]]:
    """What each annotator marked, or only those marked as ground truth."""
    done = _done(task)
    approved = [annotation for annotation in done if annotation.get("ground_truth")]
    return [_marked(annotation.get("result") or [], options) for annotation in approved or done]


def _marked(results: list[dict[str, Any]], options: ReadOptions) -> dict[str, list[Any]]:
    marked: dict[str, list[Any]] = {"entities": [], "label": [], "relations": []}
    for result in results:
        value = result.get("value", {})
        if options.label not in (None, result.get("from_name")):
            continue
        if "labels" in value:
            marked["entities"].append(value)
        elif "choices" in value and "start" not in value:
            marked["label"] += value["choices"]
        else:
            marked["relations"].append(result)
    return marked
