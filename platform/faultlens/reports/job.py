"""One pass over some reports: what was used, what was read, and what the outputs say of it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from faultlens.core.results import Analysis
from faultlens.data.reports import Unreadable
from faultlens.inference.model import Model

_LISTED = 1000


@dataclass
class Summary:
    reports: int = 0
    partly_read: int = 0
    decisions: Counter[str] = field(default_factory=Counter)
    unread: list[Unreadable] = field(default_factory=list)
    unlisted: int = 0
    """How many more were unread. An archive's summary lists only the first thousand."""
    first_warning: str = ""

    def add(self, analysis: Analysis) -> None:
        self.reports += 1
        if analysis.warnings and not self.partly_read:
            self.first_warning = f"For example, {analysis.id!r}: {analysis.warnings[0]}"
        self.partly_read += bool(analysis.warnings)
        self.decisions.update(s.causal.decision for s in analysis.sentences if s.causal)

    def merge(self, other: "Summary") -> None:
        self.reports += other.reports
        self.partly_read += other.partly_read
        self.decisions += other.decisions
        self.first_warning = self.first_warning or other.first_warning
        listed = other.unread[: max(_LISTED - len(self.unread), 0)]
        self.unread += listed
        self.unlisted += other.unlisted + len(other.unread) - len(listed)

    @property
    def counts(self) -> dict[str, int]:
        return {
            "Reports analysed": self.reports,
            "Causal sentences": self.decisions["causal"],
            "To review": self.decisions["review"],
            "Reports read only in part": self.partly_read,
            "Not read": len(self.unread) + self.unlisted,
        }

    def __str__(self) -> str:
        counts = " ".join(f"{heading}: {n:,}." for heading, n in self.counts.items() if n)
        return f"{counts}\n{self.first_warning}".strip()


@dataclass(frozen=True)
class Job:
    models: Sequence[Model]
    categories: str
    """Where the categories of cause came from."""
    summary: Summary = field(default_factory=Summary)

    @property
    def notices(self) -> list[str]:
        return sorted({m.card.data.notice for m in self.models if m.card.data.notice})

    @property
    def provenance(self) -> dict[str, str]:
        roles = {"ner": "Entity model", "causal": "Causal model"}
        described = {roles[model.card.task]: _described(model) for model in self.models}
        return dict.fromkeys(roles.values(), "None") | described | {"Categories": self.categories}


METHOD = {
    "Event": "One report. Revisions and near copies of a report count once.",
    "Failed": "The text says of the equipment itself that it failed, tripped, leaked or the like.",
    "Was a cause": (
        "The equipment is named in the cause of something that happened, "
        "and not just to say where, when or which level."
    ),
    "Only mentioned": "The event names the equipment in neither way. This is not counted.",
    "Not counted": "Causes that are denied or hypothetical, and reasons for filing a report.",
    "Accuracy": "Models and rules make mistakes. Read the sentences before relying on a count.",
}


def _described(model: Model) -> str:
    card = model.card
    score = f"On its dev data: {card.dev}." if card.dev else "It has no dev score."
    return (
        f"{model.ref} ({card.settings.preset}). {card.data}. {score} {card.miss_rate or ''}".strip()
    )
