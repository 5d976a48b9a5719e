"""From a trial's weights to the version that is served: its fast form, then its review band."""

from collections.abc import Sequence
from pathlib import Path

from faultlens.analysis.calibration import calibrate
from faultlens.core.document import Dataset, Document
from faultlens.inference.model import open_predictor
from faultlens.store.card import read_card, seal
from faultlens.store.folder import Folder


def finish(model: Path, dataset: Dataset, unseen: Sequence[Document], recall: float) -> None:
    """`unseen` holds the records that were set aside for calibration, if any were."""
    card = read_card(Folder.at(model))
    if card.settings.neural:
        from faultlens.training.export import export

        card = export(model, card, dataset)
    if unseen:
        band = calibrate(open_predictor(model, card, gpu=False), unseen, recall)
        card = card.model_copy(update={"review": band})
    seal(model, card)
