from pathlib import Path
from zipfile import ZipFile

import pytest

import faultlens
from faultlens import FaultlensError


@pytest.fixture
def exported(small_corpus, tmp_path):
    faultlens.train("logreg", small_corpus)
    return faultlens.export_model("causal", tmp_path / "model.zip")


def test_an_exported_model_answers_the_same_in_another_home(exported, tmp_path, monkeypatch):
    before = faultlens.load()("The pump seized due to fatigue.")
    monkeypatch.setenv("FAULTLENS_HOME", str(tmp_path / "elsewhere"))

    assert faultlens.import_model(exported).live
    assert faultlens.load()("The pump seized due to fatigue.") == before


def test_an_altered_export_is_refused(exported, tmp_path):
    with ZipFile(exported) as old, ZipFile(tmp_path / "altered.zip", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name) + b" ")

    with pytest.raises(FaultlensError, match="damaged"):
        faultlens.import_model(tmp_path / "altered.zip")
    assert len(faultlens.list_models()) == 1


def test_a_damaged_version_is_not_exported(exported):
    before = exported.read_bytes()
    Path(faultlens.show("causal").folder, "classifier.skops").write_text("damaged")

    with pytest.raises(FaultlensError, match=r"damaged: .*classifier\.skops"):
        faultlens.export_model("causal", exported)
    assert exported.read_bytes() == before


def test_an_export_that_was_cut_short_is_refused(exported):
    exported.write_bytes(exported.read_bytes()[:-100])

    with pytest.raises(FaultlensError, match="Cannot import"):
        faultlens.import_model(exported)
    assert len(faultlens.list_models()) == 1


def test_a_file_that_is_no_export_is_refused(small_corpus):
    with pytest.raises(FaultlensError, match="models export"):
        faultlens.import_model(small_corpus)
