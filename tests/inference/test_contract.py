"""What every model must do, whatever its preset."""

import json
import shutil
import zipfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import pytest

import faultlens
from faultlens.analysis.scoring import score
from faultlens.core.document import Dataset
from faultlens.inference.model import Model, open_predictor
from faultlens.models.presets import PRESETS
from faultlens.store.folder import home
from faultlens.store.registry import Registry

WITHOUT_RDROP = {"rdrop_alpha": 0, "head": "softmax"}
# A paper's rates and epochs are for a pretrained encoder, so `quick_settings` replace them.
PAPER = {"recipe": "paper"}
# A glossary is made from a list of terms, and not from labelled data.
CASES = {name: (name, {}) for name in PRESETS if name != "glossary"} | {
    "xlnet-gru": ("xlnet-r", {**WITHOUT_RDROP, "context": "gru"}),
    "xlnet-bilstm": ("xlnet-r", {**WITHOUT_RDROP, "context": "bilstm"}),
    "xlnet-absolute": ("xlnet-r", {**WITHOUT_RDROP, "positions": "absolute"}),
    "xlnet-relative": ("xlnet-r", WITHOUT_RDROP),
    "xlnet-r-absolute": ("xlnet-r", {"head": "softmax", "positions": "absolute"}),
    "xlnet-r-paper": ("xlnet-r", {**PAPER, "head_lr": 2e-3, "epochs": 6}),
    "rmsnorm-alone": ("rs-electra", {"swiglu": False}),
    "swiglu-alone": ("rs-electra", {"rmsnorm": False}),
    "bert-frozen": ("bert", {"frozen_layers": 1, "epochs": 20}),
    "rs-electra-paper": ("rs-electra", PAPER),
    "bert-paper": ("bert", PAPER),
    "logreg-paper": ("logreg", PAPER),
}
SENTENCES = [
    "The seal leaked because of fatigue at unit 3.",
    "Pump",
    "",
    "Operators inspected the valve and " * 100 + "the breaker tripped due to corrosion",
    "𠮷田泵站停电 \ud800 RC-07B",
]


@dataclass(frozen=True)
class Trained:
    model: Model
    folder: Path
    dataset: Dataset
    dev_f1: float


@pytest.fixture(scope="module", params=CASES)
def trained(request, tmp_path_factory, small_corpus, small_datasets, quick_settings) -> Trained:
    """Loaded from a copy of its folder, once its encoder and its home are gone."""
    preset, choices = CASES[request.param]
    kind = next((kind for kind in ("electra", "xlnet") if kind in preset), "bert")
    gone, kept = tmp_path_factory.mktemp("gone"), tmp_path_factory.mktemp("kept") / "model"
    encoder = shutil.copytree(request.getfixturevalue(f"tiny_{kind}"), gone / "encoder")
    small = {"context_size": 16, "swiglu_multiple": 8}
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAULTLENS_HOME", str(gone / "home"))
        settings = quick_settings | small | choices
        best = faultlens.train(preset, small_corpus, encoder=encoder, settings=settings).best
        shutil.copytree(Registry(home()).resolve(best.ref).folder.local, kept)
    shutil.rmtree(gone)
    (model,) = faultlens.load(kept).models
    return Trained(model, kept, small_datasets[model.card.task], best.dev_f1)


def assert_same(first: list, second: list) -> None:
    def roughly(answer):
        if isinstance(answer, float):
            return pytest.approx(answer, abs=1e-4)
        return [replace(span, score=roughly(span.score)) for span in answer]

    assert first == [roughly(answer) for answer in second]


def test_it_learns_the_small_corpus(trained):
    assert trained.dev_f1 > 0.9


def test_once_loaded_it_scores_as_it_did_in_training(trained):
    dev = score(trained.model.predictor, trained.dataset.task, trained.dataset.dev)
    assert dev.f1 == trained.dev_f1 == trained.model.card.dev.f1


def test_its_folder_holds_no_pickle(trained):
    for file in trained.folder.iterdir():
        if file.suffix == ".skops":
            inside = {Path(name).suffix for name in zipfile.ZipFile(file).namelist()}
            assert inside <= {".json", ".npy", ".npz"}
        else:
            assert file.suffix in (".safetensors", ".onnx") or json.loads(file.read_bytes())


def test_its_graph_answers_as_torch_does(trained):
    card = trained.model.card
    assert card.form == ("fp32" if card.settings.neural else None)
    with_torch = open_predictor(trained.folder, card.model_copy(update={"form": None}))
    assert_same(trained.model.predict(SENTENCES), with_torch.predict(SENTENCES))


def test_it_answers_the_same_alone_and_in_a_batch(trained):
    alone = [trained.model.predict([sentence])[0] for sentence in SENTENCES]
    assert_same(trained.model.predict(SENTENCES), alone)


def test_threads_that_share_it_get_the_same_answers(trained):
    sentences = [f"The pump {letter * 3} seized due to rust." for letter in "abcdefgh"]
    with ThreadPoolExecutor(8) as pool:
        shared = [answer for (answer,) in pool.map(trained.model.predict, zip(sentences))]
    assert_same(shared, trained.model.predict(sentences))


def test_it_finds_nothing_in_nothing(trained):
    nothing = [] if trained.dataset.task == "ner" else 0.0
    assert trained.model.predict([]) == []
    assert trained.model.predict(["", " \n", "\u200b"]) == [nothing] * 3
