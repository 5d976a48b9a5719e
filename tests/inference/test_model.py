import subprocess
import sys

import pytest
import torch

import faultlens
from faultlens.core.errors import FaultlensError
from faultlens.inference.model import Model, open_predictor
from faultlens.store.folder import Folder, home
from faultlens.store.registry import Registry, Version


@pytest.fixture
def version(small_corpus, tiny_bert) -> Version:
    faultlens.train("bert", small_corpus, encoder=tiny_bert, settings={"epochs": 1})
    return Registry(home()).live("causal")


def test_damaged_weights_are_refused(version):
    weights = version.folder.local / "weights.safetensors"
    weights.write_bytes(weights.read_bytes()[:-4] + b"flip")
    with pytest.raises(FaultlensError, match=r"damaged: .*weights\.safetensors"):
        faultlens.load("causal")


def test_a_model_on_remote_storage_answers_as_it_does_on_disk(version, monkeypatch):
    on_disk = Model.load(version).predict(["The seal leaked."])
    monkeypatch.setattr(Folder, "local", None)
    assert Model.load(version).predict(["The seal leaked."]) == on_disk


def test_torch_takes_only_its_share_of_threads(version):
    torch.set_num_threads(2)
    open_predictor(version.folder.local, version.card.model_copy(update={"form": None}), 1)
    assert torch.get_num_threads() == 1


def test_a_bare_string_is_not_taken_for_a_list_of_letters(version):
    with pytest.raises(TypeError, match="list of sentences"):
        Model.load(version).predict("The seal leaked.")


def test_a_window_is_never_longer_than_the_encoder_allows(small_corpus, tiny_encoder):
    settings = {"epochs": 1, "max_tokens": 2000}
    faultlens.train("bert", small_corpus, encoder=tiny_encoder, settings=settings)
    (sentence,) = faultlens.load()("pump " * 600).sentences
    assert 0 < sentence.causal.probability < 1


def test_an_entity_far_into_a_sentence_is_found_once_and_whole(small_corpus, quick_settings):
    faultlens.train("bilstm-crf", small_corpus, settings=quick_settings | {"max_tokens": 24})
    text = (
        "Operators inspected the cooling fan and the diesel generator during the night shift " * 50
    )
    (sentence,) = faultlens.load()(text).sentences
    assert [entity.text for entity in sentence.entities] == ["cooling fan", "diesel generator"] * 50


def test_the_keyword_rule_answers_without_importing_torch(small_corpus):
    faultlens.train("keywords", small_corpus)
    code = "import faultlens, sys; faultlens.load()('Due to rust.'); print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
