import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultlens.encoding.words import Vocabulary


def spelled(vocabulary: Vocabulary, text: str) -> list[str]:
    words = vocabulary.words(text)
    return [text[start:end] for start, end in zip(words.starts, words.ends, strict=True)]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Valve RC-07B stuck.", ["Valve", "RC", "-", "07", "B", "stuck", "."]),
        ("𠮷田泵B12时", ["𠮷", "田", "泵", "B", "12", "时"]),
        ("\u200bPump\ue000, \x00泵", ["Pump", "\ue000", ",", "泵"]),
        ("over\u00adheated cafe\u0301", ["over\u00adheated", "cafe\u0301"]),
        ("a \ud800 b", ["a", "\ud800", "b"]),
        (" \t\n\u200b", []),
    ],
)
def test_words_are_the_same_whatever_the_tokenizer(vocabulary, text, words):
    assert spelled(vocabulary, text) == words


@settings(derandomize=True, database=None, deadline=None)
@given(st.text(st.characters()))
def test_every_word_has_a_piece_and_its_own_place(vocabulary, text):
    words = vocabulary.words(text)
    edges = [edge for word in zip(words.starts, words.ends, strict=True) for edge in word]
    assert edges == sorted(edges)
    assert all(pieces and max(pieces) < len(vocabulary) for pieces in words.pieces)


@pytest.mark.parametrize("variant", ["ｐｕｍｐ", "pu\u00admp"])
def test_typography_does_not_change_a_word(vocabulary, variant):
    assert vocabulary.words(variant).pieces == vocabulary.words("pump").pieces


def test_a_saved_vocabulary_reads_text_the_same_way(vocabulary, tmp_path):
    vocabulary.save(tmp_path)
    loaded, text = Vocabulary.load(tmp_path), "The pump RC-07B, 主泵."
    assert loaded.words(text) == vocabulary.words(text)
    assert (loaded.opening, loaded.closing) == (vocabulary.opening, vocabulary.closing)


def test_xlnet_words_are_not_stood_for_by_a_lone_space_mark(tiny_xlnet):
    vocabulary = Vocabulary.load(tiny_xlnet)
    first_pieces = {pieces[0] for pieces in vocabulary.words("Pump , 泵").pieces}
    assert len(first_pieces) == 3
    assert (len(vocabulary.opening), len(vocabulary.closing)) == (0, 2)


def test_a_learned_vocabulary_knows_the_words_seen_twice_in_any_form():
    vocabulary = Vocabulary.learn(["Pump ＲＣＰ seal \ud800", "pump ＲＣＰ \ud800"])
    pump, rcp, seal, unseen = vocabulary.words("PUMP ＲＣＰ seal valve").pieces
    assert len({pump, rcp, unseen}) == 3
    assert seal == unseen
