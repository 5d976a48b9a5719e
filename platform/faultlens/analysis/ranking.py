"""What failed and why across many reports, counted in events and traced to sentences."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from faultlens.analysis.failures import blamed, failed
from faultlens.analysis.names import Names
from faultlens.core.document import Document
from faultlens.core.results import Analysis, Entity, Part, Sentence
from faultlens.data.near_duplicates import join_near_duplicates
from faultlens.data.splits import group_key
from faultlens.data.terms import Key, term_key
from faultlens.models.glossary import Glossary

UNCATEGORISED = "Uncategorised"

_NOT_EQUIPMENT = re.compile(
    r"(?i)stat(?:e|us)|failure|cause|reason|result|purpose|condition|operation|activity|action|"
    r"process$|property|observ|person|location|^(?:time|date|per|loc|org)$|原因|现象|状态|人员|操作|时间"
)
# Paperwork, a judgement, or something that did not happen.
_NO_MISHAP = re.compile(
    r"(?i)\b(?:reportable|being\s+(?:reported|notified|submitted)|notif(?:y|ication)|"
    r"(?:this|the)\s+report|reported\s+this|is\s+considered|was\s+(?:valid|discovered)$|"
    r"not\s+(?:necessary|required)|(?:is|was|remain\w+)\s+(?:operable|acceptable|low|minimal)|"
    r"no\s+(?:\S+\s+){0,7}(?:movement|change|increase|actions?)|safety\s+(?:impact|significance))\b"
)
_POINTS_BACK = re.compile(
    r"(?i)(?:this|these|that|it)(?:\s+\w+)?|the\s+(?:event|condition)|[这此].?"
)


class Citation(NamedTuple):
    """A sentence, by its report's position and its own."""

    report: int
    sentence: int


@dataclass
class Tally:
    """The sentences behind a count, by event. Its length is the count."""

    events: dict[int, list[Citation]] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.events)

    def add(self, event: int, citation: Citation) -> None:
        cited = self.events.setdefault(event, [])
        if citation not in cited[-1:]:
            cited.append(citation)

    def without(self, *others: "Tally") -> "Tally":
        excluded = {event for other in others for event in other.events}
        return Tally({event: c for event, c in self.events.items() if event not in excluded})

    @property
    def citations(self) -> list[Citation]:
        return [citation for cited in self.events.values() for citation in cited]


@dataclass
class Equipment:
    name: str
    label: str
    involved: Tally = field(default_factory=Tally)
    """It failed, was a cause, or both."""
    failed: Tally = field(default_factory=Tally)
    cause: Tally = field(default_factory=Tally)
    named: Tally = field(default_factory=Tally)

    @property
    def only_mentioned(self) -> Tally:
        return self.named.without(self.involved)


class Ranking:
    def __init__(
        self, analyses: Sequence[Analysis], categories: Glossary, labels: Collection[str]
    ) -> None:
        """`labels` are those of the entities that are equipment."""
        self.analyses = analyses
        self.events = _events(analyses)
        """For each report, the position of the first that tells of the same event."""
        self._glossary, self._labels = categories, labels
        self._equipment: dict[Key, Equipment] = {}
        self._categories: dict[str, Tally] = defaultdict(Tally)
        for report, analysis in enumerate(analyses):
            names = Names(analysis)
            for position, sentence in enumerate(analysis.sentences):
                self._count(sentence, Citation(report, position), names)
        self.explained = {event for tally in self._categories.values() for event in tally.events}
        """The events for which a cause was found."""

    @property
    def equipment(self) -> list[Equipment]:
        return sorted(
            self._equipment.values(), key=lambda e: (-len(e.involved), -len(e.named), e.name)
        )

    @property
    def categories(self) -> list[tuple[str, Tally]]:
        """Last come the events that have a cause, but none in any category."""
        named = {name: tally for name, tally in self._categories.items() if name != UNCATEGORISED}
        rest = self._categories.get(UNCATEGORISED, Tally()).without(*named.values())
        ranked = sorted(named.items(), key=lambda category: (-len(category[1]), category[0]))
        return [*ranked, (UNCATEGORISED, rest)] if rest else ranked

    @property
    def without_cause(self) -> dict[int, str]:
        """The reports, by position, each with what it has in place of a cause."""
        return {
            report: _in_place_of_cause(analysis)
            for report, analysis in enumerate(self.analyses)
            if self.events[report] not in self.explained
        }

    def categories_of(self, cause: Part) -> list[str]:
        """A word in the name of equipment, as in `flow switch`, says nothing of the cause."""
        names = [(e.start, e.end) for e in cause.entities if e.label in self._labels]
        terms = (span.shifted(cause.start) for span in self._glossary.find(cause.text))
        found = {t.label for t in terms if not any(a <= t.start and t.end <= b for a, b in names)}
        return sorted(found - {UNCATEGORISED}) or [UNCATEGORISED]

    def _count(self, sentence: Sentence, citation: Citation, names: Names) -> None:
        event = self.events[citation.report]
        causes = list(actual_causes(sentence))
        for cause in causes:
            for category in self.categories_of(cause):
                self._categories[category].add(event, citation)
        entities = [entity for entity in sentence.entities or () if entity.label in self._labels]
        broken = {entity.start for entity in failed(sentence, entities)}
        at_fault = {entity.start for cause in causes for entity in blamed(sentence, cause)}
        for entity in entities:
            equipment = self._named(entity, names)
            equipment.named.add(event, citation)
            for tally, starts in ((equipment.failed, broken), (equipment.cause, at_fault)):
                if entity.start in starts:
                    tally.add(event, citation)
                    equipment.involved.add(event, citation)

    def _named(self, entity: Entity, names: Names) -> Equipment:
        name = names(entity)
        return self._equipment.setdefault(term_key(name), Equipment(name, entity.label))


def equipment_labels(labels: Collection[str]) -> list[str]:
    """All of a model's labels but those that plainly name something else."""
    return [label for label in labels if not _NOT_EQUIPMENT.search(label)]


def actual_causes(sentence: Sentence) -> Iterator[Part]:
    """Those of something that happened. Why a report was filed is not one, and nor is `this`."""
    for record in sentence.causes:
        cause, effect = record.cause, record.effect
        real = record.standing == "stated" and not (effect and _NO_MISHAP.search(effect.text))
        if real and cause and not _POINTS_BACK.fullmatch(cause.text):
            yield cause


def _events(analyses: Sequence[Analysis]) -> list[int]:
    """Revisions and near copies are one event. Two reports that only share an id are two."""
    seen: Counter[str] = Counter()
    documents = []
    for analysis in analyses:
        namesake = f"#{seen[analysis.id]}" if seen[analysis.id] else ""
        group = analysis.group or analysis.id + namesake
        documents.append(Document(analysis.id, analysis.text, group))
        seen[analysis.id] += 1
    firsts: dict[str, int] = {}
    joined = join_near_duplicates(documents)
    return [firsts.setdefault(group_key(document), at) for at, document in enumerate(joined)]


def _in_place_of_cause(analysis: Analysis) -> str:
    if not analysis.models.causal:
        return "No causal model was used"
    if any(record.status == "unknown" for s in analysis.sentences for record in s.causes):
        return "Says that the cause is unknown"
    if any(sentence.flagged for sentence in analysis.sentences):
        return "Has flagged sentences to read"
    return "Has no flagged sentence"
