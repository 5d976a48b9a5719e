"""Which small model stands in for a large one."""

from collections.abc import Mapping
from typing import Any

from faultlens.core.errors import FaultlensError
from faultlens.models.checkpoints import encoder_of
from faultlens.models.presets import MINILM, draft
from faultlens.store.card import Card

_NARROW = 512
_SHRINKING = 6
# So few layers must change far more than a whole encoder's do.
_SHALLOW_TAGGER_RATE = 3e-4


def student_of(teacher: Card, choices: Mapping[str, Any]) -> dict[str, Any]:
    """MiniLM under a wide English model. Any other keeps a sixth of its own encoder's layers."""
    settings = teacher.settings
    if settings.family != "pretrained":
        raise FaultlensError(
            f"A {settings.preset} model has no pretrained encoder, so no student would be faster. "
            "Serve it as it is."
        )
    presets = {"causal": "bert", "ner": "bert-span" if settings.head == "span" else "bert-crf"}
    student: dict[str, Any] = {"preset": presets[teacher.task]}
    if "encoder" not in choices:
        encoder = encoder_of(settings)
        if teacher.language == "en" and encoder.width > _NARROW and "layers" not in choices:
            student |= {"encoder": MINILM}
        else:
            student |= {"encoder": encoder.name, "layers": max(encoder.depth // _SHRINKING, 1)}
            if teacher.task == "ner" and "layers" not in choices:
                student |= {"encoder_lr": _SHALLOW_TAGGER_RATE}
    student |= choices
    if draft(student).task != teacher.task:
        raise FaultlensError(
            f"The preset {student['preset']} is not for the teacher's task, {teacher.task}."
        )
    return student
