"""`evaluate`: a stored model's scores on labelled data."""

from pathlib import Path

from faultlens.analysis.evaluation import Evaluation, assess
from faultlens.core.errors import FaultlensError
from faultlens.data.datasets import load_labelled
from faultlens.data.options import DEFAULTS, ReadOptions
from faultlens.inference.model import Model
from faultlens.reports.progress import say
from faultlens.store.card import trained_groups
from faultlens.store.folder import home
from faultlens.store.registry import Registry


def evaluate(
    ref: str | Path, data: str | Path, *, worst: int = 10, read: ReadOptions = DEFAULTS
) -> Evaluation:
    """Score a model, and list up to `worst` of its errors. Of data with splits, test is used."""
    if worst < 0:
        raise FaultlensError(f"--worst cannot be {worst}. Give 0 or more.")
    version = Registry(home()).resolve(str(ref))
    documents = load_labelled(data, version.card.task, read, say)
    return assess(Model.load(version), documents, trained_groups(version.folder), worst)
