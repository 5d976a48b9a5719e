"""`model.json`: what a model folder holds, and the checksums that vouch for it."""

import hashlib
import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Literal

from pydantic import Field

from faultlens.core.config import Config
from faultlens.core.document import Dataset, Language, Task
from faultlens.core.errors import FaultlensError
from faultlens.core.scores import Counts
from faultlens.core.settings import Settings
from faultlens.data.splits import group_key
from faultlens.store.folder import Folder

FORMAT = 1
CARD = "model.json"
TRAINED_ON = "trained_on.json"
WEIGHTS = "weights.safetensors"
GRAPH = "graph.onnx"
PROBE = "probe.json"

Form = Literal["int8", "fp32"]


class Scores(Config):
    precision: float
    recall: float
    f1: float
    support: int

    @classmethod
    def of(cls, counts: Counts) -> "Scores":
        return cls(**{name: getattr(counts, name) for name in cls.model_fields})

    def __str__(self) -> str:
        return f"F1 {self.f1:.4f}, precision {self.precision:.4f}, recall {self.recall:.4f}"


class TrainingData(Config):
    source: str
    fingerprint: str
    train_records: int
    dev_records: int
    notice: str | None
    teacher: str | None = None
    taught_records: int = 0
    """How many of the training records the teacher labelled."""

    def __str__(self) -> str:
        if not self.train_records:
            return f"{self.source}: a rule, trained on no records"
        records = f"{self.train_records:,} training, {self.dev_records:,} dev records"
        taught = f"; {self.taught_records:,} were model-labelled by {self.teacher}"
        return f"{self.source}: {records}{taught if self.teacher else ''}"


class Band(Config):
    """Sentences from `threshold` up are flagged. The rest is what that did on unseen records."""

    target: float
    threshold: float
    recall: float
    interval: tuple[float, float]
    flagged: float
    records: int
    causal_records: int

    def __str__(self) -> str:
        low, high = self.interval
        return (
            f"finds {self.recall:.1%} of causal sentences (95% interval {low:.1%} to {high:.1%}) "
            f"by flagging {self.flagged:.0%} of all sentences"
        )


class Card(Config):
    format: int
    created: datetime
    task: Task
    language: Language
    bilingual: bool = False
    """Whether it reads the other language too, as a rule can."""
    labels: tuple[str, ...]
    settings: Settings
    dev: Scores | None
    """A rule made without labels has no score."""
    data: TrainingData
    form: Form | None = None
    """The precision of its ONNX graph, if it has one."""
    review: Band | None = None
    files: dict[str, str] = Field(default_factory=dict)

    @property
    def miss_rate(self) -> str | None:
        """In words, what a classifier's flags can be trusted to find."""
        if self.task != "causal":
            return None
        if not self.review:
            return "Its recall is not calibrated: there was too little data, or no recall target."
        return (
            f"On text like {self.data.source}, it {self.review}. Calibrated on "
            f"{self.review.records:,} unseen records, {self.review.causal_records:,} causal."
        )


def write_card(
    model: Path, settings: Settings, dataset: Dataset, dev: Counts | None, bilingual: bool = False
) -> None:
    """Describe and seal a folder that a model has been saved to."""
    teacher = dataset.teacher
    groups = {*map(group_key, dataset.train), *(teacher.groups if teacher else ())}
    (model / TRAINED_ON).write_text(json.dumps(sorted(groups)))
    card = Card(
        format=FORMAT,
        created=datetime.now(UTC).replace(microsecond=0),
        task=dataset.task,
        language=dataset.language,
        bilingual=bilingual,
        labels=dataset.labels,
        settings=settings,
        dev=Scores.of(dev) if dev else None,
        data=TrainingData(
            source=dataset.source,
            fingerprint=dataset.fingerprint,
            train_records=len(dataset.train),
            dev_records=len(dataset.dev),
            notice=dataset.notice,
            teacher=teacher.ref if teacher else None,
            taught_records=teacher.records if teacher else 0,
        ),
    )
    seal(model, card)


def seal(model: Path, card: Card) -> None:
    """Write the card, with the checksum of every other file."""
    files = {file.name: _checksum(file) for file in sorted(model.iterdir()) if file.name != CARD}
    sealed = card.model_copy(update={"files": files})
    (model / CARD).write_text(sealed.model_dump_json(indent=2), encoding="utf-8")


def read_card(model: Folder) -> Card:
    try:
        values = json.loads(model.read(CARD))
        newer = values["format"] > FORMAT
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise FaultlensError(f"{model} is not a model folder: it has no valid {CARD}.") from error
    if newer:
        raise FaultlensError(
            f"{model} has format {values['format']}, and this faultlens reads up to {FORMAT}. "
            "Upgrade faultlens."
        )
    return Card.parse(values, f"{model}/{CARD}")


def verify(model: Path, card: Card) -> None:
    for name, checksum in card.files.items():
        file = model / name
        if file.parent != model or not file.is_file() or _checksum(file) != checksum:
            raise FaultlensError(
                f"The model is damaged: {file} is missing or does not match its checksum. "
                "Restore the folder, or use another version."
            )


def trained_groups(model: Folder) -> set[str]:
    """The hashed groups of the training split, which a fair comparison must leave out."""
    return set(json.loads(model.read(TRAINED_ON)))


def _checksum(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()
