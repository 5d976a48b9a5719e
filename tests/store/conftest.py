import pytest

from faultlens.core.scores import Counts
from faultlens.models.presets import draft
from faultlens.store.card import write_card
from faultlens.store.folder import Folder


@pytest.fixture
def sealed(tmp_path_factory, small_datasets):
    """Makes a model folder whose weights are the given text."""

    def make(weights: str = "weights", task: str = "ner") -> Folder:
        folder = tmp_path_factory.mktemp("model")
        (folder / "weights").write_text(weights)
        settings = draft({"preset": "bert-crf" if task == "ner" else "bert"})
        write_card(folder, settings, small_datasets[task], Counts(3, 1, 1))
        return Folder.at(folder)

    return make
