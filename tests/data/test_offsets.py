import pytest

GOOD = {"text": "ok", "entities": []}


def stored(text, start, end, entity):
    return {"text": text, "entities": [{"start": start, "end": end, "label": "X", "text": entity}]}


@pytest.mark.parametrize(
    ("text", "start", "end"),
    [
        ("😀😀 pump pump", 10, 14),
        ("a\r\nb\r\npump pump", 9, 13),
        ("😀\r\n😀😀 pump pump", 13, 17),
        ("主泵 pump pump", 12, 16),
        ("pump pump", 5, 8),
        ("the old pump", 0, 3),
    ],
    ids=["utf-16", "crlf", "both", "bytes", "inclusive", "moved"],
)
def test_offsets_are_set_right_from_the_stored_text(read, text, start, end):
    result = read([stored(text, start, end, "pump")])
    (span,) = result.documents[0].entities
    assert (span.start, span.end, result.lines("repaired")) == (len(text) - 4, len(text), [1])


@pytest.mark.parametrize(
    "record",
    [
        stored("a pump and a pump", 8, 12, "pump"),
        stored("a pump", 2, 6, "valve"),
        stored("a pump", 2, 60, None),
        stored("a pump", -4, 6, None),
        stored("a pump", 2, 2, None),
        stored("a pump", 2.5, 6, None),
    ],
)
def test_a_span_that_cannot_be_placed_refuses_its_record(read, record):
    result = read([GOOD, record])
    assert (len(result.documents), result.lines("refused")) == (1, [2])


@pytest.mark.parametrize("start", [6, 7])
def test_a_browser_tools_unit_is_the_one_that_cuts_no_word(read, start):
    result = read([{"text": "😀 the pump failed", "label": [[start, start + 4, "X"]]}])
    assert result.mentions == [[("pump", "X")]]


def test_offsets_that_could_be_in_either_unit_are_refused_until_one_is_named(read):
    records = [GOOD, {"text": "😀主泵跳闸", "label": [[2, 4, "X"]]}]
    assert "--read offsets=utf16" in read(records).findings[0].reason
    assert read(records, offsets="utf16").mentions[1] == [("主泵", "X")]


def test_spaces_at_a_spans_edges_are_trimmed(read):
    result = read([stored("The feed pump tripped", 3, 14, None)])
    assert (result.mentions, result.lines("repaired")) == ([[("feed pump", "X")]], [1])


def test_nested_and_adjacent_spans_are_all_kept(read):
    result = read([{"text": "主泵轴承过热", "label": [[0, 4, "A"], [2, 4, "B"], [4, 6, "C"]]}])
    assert result.mentions == [[("主泵轴承", "A"), ("轴承", "B"), ("过热", "C")]]
