import pytest

WORDS = ["The", "feed", "water", "pump", "seal", "leaked"]


def rows(tokens, tags):
    return "".join(f"{token} {tag}\n" for token, tag in zip(tokens, tags.split(), strict=True))


@pytest.mark.parametrize(
    "tags",
    [
        "O B-X I-X I-X B-X O",
        "O I-X I-X I-X B-X O",
        "O B-X I-X E-X S-X O",
        "O B-X I-X L-X U-X O",
        "O B-X M-X E-X S-X O",
        "O B-X M-X E-X B-X O",
    ],
)
def test_every_tag_scheme_gives_the_same_spans(read, tags):
    assert read(rows(WORDS, tags)).mentions == [[("feed water pump", "X"), ("seal", "X")]]


def test_types_with_no_prefix_are_read_as_io(read):
    assert read(rows(WORDS, "O ITEM ITEM O O O")).mentions == [[("feed water", "ITEM")]]


def test_an_entity_that_opens_inside_is_a_repair_in_bio_but_not_in_iob1(read):
    bio = read("a B-X\n\nb B-X\n\nc I-X\n")
    assert (bio.mentions[2], bio.lines("repaired")) == ([("c", "X")], [5])
    assert read("a I-X\n\nb I-X\n").findings == []


def test_chinese_by_character_has_no_spaces(read):
    result = read(rows("𠮷田泵站B12停电", "B-0 M-0 M-0 E-0 O O O O O"))
    assert (result.rows[0][0], result.mentions) == ("𠮷田泵站B12停电", [[("𠮷田泵站", "0")]])


def test_chinese_by_word_keeps_a_space_only_between_latin_words(read):
    assert (
        read(rows(["主泵", "RCP", "motor", "跳闸"], "O B-X I-X O")).rows[0][0]
        == "主泵RCP motor跳闸"
    )


def test_position_numbers_after_characters_are_dropped(read):
    assert read("主0\tB-X\n泵1\tI-X\n10\tO\n号11\tO\n").rows[0][0] == "主泵1号"


def test_a_space_can_be_a_token(read):
    assert read("泵 B-X\n  O\n\u3000 O\n停 O\n").rows[0][0] == "泵 \u3000停"


def test_tokens_that_look_like_comments_nulls_or_numbers_are_kept(read):
    tokens = ["#", "#2", "NA", "null", "007", "1e3", '"']
    result = read("# sent_id = 1\n" + rows(tokens, "O B-X O O O O O"))
    assert (result.rows[0][0], result.mentions) == (" ".join(tokens), [[("#2", "X")]])


def test_the_last_column_of_tags_is_used_unless_another_is_named(read):
    content = "1 Pump NN B-NP B-Item 0.9\n2 failed VB B-VP O 0.8\n"
    assert read(content).mentions == [[("Pump", "Item")]]
    assert read(content, label="4").mentions == [[("Pump", "NP"), ("failed", "VP")]]


def test_docstart_lines_group_sentences(read):
    documents = read("-DOCSTART- O\n\na B-X\n\nb O\n\n-DOCSTART- O\n\nc O\n").documents
    assert documents[0].group == documents[1].group != documents[2].group


def test_a_header_row_is_not_a_token(read):
    assert (
        read("word\ttag\n" + rows(WORDS, "O B-X O O O O").replace(" ", "\t")).rows[0][0][:3]
        == "The"
    )


def test_a_token_with_no_tag_costs_only_its_sentence(read):
    result = read(rows(WORDS, "O B-X O O O O") + "\nvalve\nstuck O\n")
    assert (len(result.documents), result.lines("refused")) == (1, [8])
