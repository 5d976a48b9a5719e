import pytest
from pydantic import ValidationError

from faultlens.core.errors import FaultlensError
from faultlens.core.settings import Settings

TAGGER = {"preset": "bert-crf", "task": "ner", "head": "crf"}


def tagger(**values) -> Settings:
    return Settings.parse(TAGGER | values, "space.yaml")


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"epoch": 3}, "Unknown setting 'epoch'. Did you mean 'epochs'?"),
        ({"epochs": 0}, "epochs cannot be 0"),
        ({"head_lr": float("nan")}, "head_lr cannot be nan"),
        ({"scheme": "BILOU"}, "scheme cannot be 'BILOU'"),
        ({"head": "mean"}, "head cannot be 'mean' for the ner task. Choose from: crf, softmax"),
        (
            {"family": "scratch", "context": "transformer", "embedding_size": 100},
            "context_heads cannot be 8: it must divide embedding_size, 100.",
        ),
    ],
)
def test_a_bad_setting_is_refused_with_its_place_and_value(values, message):
    with pytest.raises(FaultlensError) as refusal:
        tagger(**values)
    assert str(refusal.value).startswith(f"space.yaml: {message}")


def test_a_missing_setting_is_named():
    with pytest.raises(FaultlensError, match="task is required"):
        Settings.parse({"preset": "bert"}, "space.yaml")


def test_settings_cannot_be_changed():
    with pytest.raises(ValidationError, match="frozen"):
        tagger().epochs = 1


@pytest.mark.parametrize(
    ("name", "applies", "idle"),
    [
        ("swiglu_multiple", {"swiglu": True}, {}),
        ("relative_k", {"context": "transformer"}, {"context": "bilstm"}),
        (
            "relative_k",
            {"context": "transformer"},
            {"context": "transformer", "positions": "absolute"},
        ),
        ("encoder_lr", {}, {"family": "scratch"}),
        ("frozen_words", {}, {"frozen_layers": 1}),
        ("regularization", {"family": "svm"}, {"family": "gboost"}),
        ("context_size", {"context": "gru"}, {"context": "gru", "family": "logreg"}),
    ],
)
def test_params_hold_only_what_affects_the_model(name, applies, idle):
    assert name in tagger(**applies).params()
    assert name not in tagger(**idle).params()
