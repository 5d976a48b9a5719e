"""No code that comes with an encoder or a model is run. Here it would leave a file."""

import json
import shutil
from pathlib import Path

import pytest
import skops.io
import torch
from sklearn.preprocessing import FunctionTransformer

import faultlens
from faultlens import FaultlensError
from faultlens.store.card import read_card, seal
from faultlens.store.folder import Folder

OWN_CLASSES = {
    "AutoConfig": "own.Config",
    "AutoModel": "own.Model",
    "AutoTokenizer": ["own.Tokenizer", "own.Tokenizer"],
}


@pytest.fixture
def trace(tmp_path, monkeypatch) -> Path:
    # transformers asks at the terminal unless it has been told.
    monkeypatch.setattr("builtins.input", lambda *_: "y")
    return tmp_path / "it ran"


@pytest.fixture
def encoder(tiny_bert, tmp_path, trace) -> Path:
    folder = shutil.copytree(tiny_bert, tmp_path / "encoder")
    (folder / "own.py").write_text(f"open({str(trace)!r}, 'w').close()")
    for name in ("config.json", "tokenizer_config.json"):
        edit(folder / name, auto_map=OWN_CLASSES, trust_remote_code=True)
    return folder


def edit(file: Path, **changes) -> None:
    file.write_text(json.dumps(json.loads(file.read_text()) | changes))


def train(corpus: Path, encoder: Path):
    return faultlens.train("bert", corpus, encoder=encoder, settings={"epochs": 1})


def test_an_encoder_that_offers_its_own_classes_is_built_from_the_librarys(
    encoder, trace, small_corpus
):
    train(small_corpus, encoder)

    assert faultlens.load()("The seal leaked.").sentences[0].causal
    assert not list(Path(faultlens.show("causal").folder).glob("*.py"))
    assert not trace.exists()


def test_an_encoder_that_needs_its_own_classes_is_refused(encoder, trace, small_corpus):
    edit(encoder / "config.json", model_type="own")

    with pytest.raises(FaultlensError, match="Cannot load the encoder"):
        train(small_corpus, encoder)
    assert not trace.exists()


def test_pickled_weights_that_hold_a_call_are_refused(encoder, trace, small_corpus):
    class Call:
        def __reduce__(self):
            return Path.touch, (trace,)

    (encoder / "model.safetensors").unlink()
    torch.save({"weight": Call()}, encoder / "pytorch_model.bin")

    with pytest.raises(FaultlensError, match="Cannot load the encoder"):
        train(small_corpus, encoder)
    assert not trace.exists()


def test_a_classifier_that_names_a_foreign_function_is_refused_though_its_checksums_match(
    small_corpus,
):
    faultlens.train("logreg", small_corpus)
    model = Path(faultlens.show("causal").folder)
    skops.io.dump(FunctionTransformer(print), model / "classifier.skops")
    seal(model, read_card(Folder.at(model)))

    with pytest.raises((FaultlensError, TypeError), match=r"builtins\.print"):
        faultlens.load()
