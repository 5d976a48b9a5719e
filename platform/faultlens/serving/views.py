"""An analysis as the page shows it. The script only lays these out, and counts no offsets."""

from typing import Any

from faultlens.core.results import Analysis, Sentence
from faultlens.data.answers import sentence_key
from faultlens.data.splits import digest
from faultlens.reports.highlights import pieces
from faultlens.reports.label_studio import tasks


def report_view(analysis: Analysis) -> dict[str, Any]:
    key = digest(analysis.text)
    return {
        "key": key,
        "name": analysis.id,
        "group": analysis.group or analysis.id,
        "notices": analysis.notices,
        "warnings": analysis.warnings,
        # The audit's order. It is the same after a reload, and new for each classifier, which may
        # have been trained on the sentences that the last audit drew.
        "sentences": [
            _sentence_view(sentence, digest(f"{analysis.models.causal} {key} {sentence.start}"))
            for sentence in analysis.sentences
        ],
        "tasks": tasks(analysis),
    }


def _sentence_view(sentence: Sentence, lot: str) -> dict[str, Any]:
    return sentence.model_dump(include={"text", "page", "section", "causal"}) | {
        "key": sentence_key(sentence.text),
        "lot": lot,
        "flagged": sentence.flagged,
        "pieces": [
            {"text": piece.text, "role": piece.role, "entity": piece.entity and str(piece.entity)}
            for piece in pieces(sentence)
        ],
        "causes": [
            {
                "standing": record.standing,
                "cause": record.cause and record.cause.text,
                "effect": record.effect and record.effect.text,
            }
            for record in sentence.causes
        ],
    }
