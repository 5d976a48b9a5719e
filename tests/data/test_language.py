from unicodedata import normalize

import pytest

from faultlens.data.language import language_of, unreadable


def test_a_corpus_is_in_the_language_of_most_of_its_text():
    assert language_of(["RCP-1A跳闸，EDG启动", "主泵轴承过热"]) == "zh"
    assert language_of(["The pump (主泵) tripped on low flow."]) == language_of([]) == "en"


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Valve 1RC-07B/MOV-8812A (EIIS: BQ) per TS 3.8.1.1.b, 10CFR50.73(a)(2)(iv)(A).", "en"),
        ("repl l/h aux hyd pmp u/s", "en"),
        ("The Électricité de France pump saw ΔP of 5 µm at 90°C.", "en"),
        ("DE AERATOR LO LEVEL ALARM IN", "en"),
        ("N/A", "en"),
        ("", "zh"),
        ("RCP跳闸", "zh"),
        ("更换ABS ECU后故障码P0171消失。", "zh"),
    ],
)
def test_plant_language_is_readable(text, language):
    assert unreadable(text, language) is None


@pytest.mark.parametrize(
    ("text", "language", "reason"),
    [
        ("主泵轴承过热导致跳闸。", "en", "Chinese"),
        ("The pump tripped because its bearing overheated.", "zh", "another language"),
        ("Насос остановился из-за перегрева.", "en", "another script"),
        ("ポンプが故障したため原子炉を停止した。", "zh", "another script"),
        ("Die Pumpe ist wegen eines Lagerschadens ausgefallen.", "en", "another language"),
        ("La pompe s'est arrêtée à cause d'une fuite.", "en", "another language"),
        ("La bomba se detuvo por una fuga de aceite.", "en", "another language"),
        ("Th3 pu~p tr1pp3d b3c@use 0f l0w fl0w", "en", "garbled"),
        ("tlie rn0t0r fai1ed clue t0 w0rn bear1ngs", "en", "garbled"),
        ("~~ ;;: |l| ^^ %$# ,., }{ xq", "en", "garbled"),
        ("xkqzv wrtpl mnbvc qwrty zxcvb", "en", "garbled"),
        ("(cid:12)(cid:7)(cid:33)", "en", "garbled"),
        ("ä¸»æ³µè½´æ‰¿è¿‡çƒ­å¯¼è‡´è·³é—¸", "en", ""),
    ],
)
def test_text_that_a_model_cannot_read_is_given_a_reason(text, language, reason):
    assert reason in unreadable(text, language)


@pytest.mark.parametrize(
    "text", ["Pompe arrêtée: étanchéité dégradée.", "The café's façade was résumé-thin."]
)
def test_accents_saved_as_separate_characters_change_nothing(text):
    assert unreadable(normalize("NFD", text), "en") == unreadable(text, "en")
