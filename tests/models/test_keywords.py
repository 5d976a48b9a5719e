import pytest

from faultlens.models.keywords import Keywords


@pytest.mark.parametrize(
    "sentence",
    [
        "It failed DUE\n TO rust.",
        "Rust led to a leak.",
        "The cause of it is rust.",
        "锈蚀导致泄漏。",
    ],
)
def test_a_cue_makes_a_sentence_causal(sentence):
    assert Keywords().predict([sentence]) == [1.0]


@pytest.mark.parametrize("sentence", ["It failed to start.", "A residue total.", "主泵运行正常。"])
def test_a_cue_inside_other_words_does_not(sentence):
    assert Keywords().predict([sentence]) == [0.0]
