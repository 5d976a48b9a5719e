import pytest

from faultlens.core.errors import FaultlensError

CLEAN = 'text,label\n"The pump tripped, at 90°C.",0\nThe operator’s error caused it.,1\n'
ROWS = [("The pump tripped, at 90°C.", "0"), ("The operator’s error caused it.", "1")]
TABLE = [("text", "label"), *ROWS]


def separated(separator):
    return "".join(separator.join(row) + "\n" for row in TABLE)


SAVED = {
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "cp1252")},
    **{repr(separator): separated(separator) for separator in ";\t|"},
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "title": "Event description,\nExported 2024-01-05,\n,\n" + CLEAN,
    "two header rows": "Details,Values\n" + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,\n\n"),
    "header case": CLEAN.replace("text,label", " TEXT ,Label"),
    "repeated header": CLEAN + "text,label\n",
    "zipped": {"inner/data.csv": CLEAN, "README.md": "Notes", "__MACOSX/._data.csv": b"\0"},
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_file_as_people_save_it_equals_the_clean_one(read, content):
    result = read(content)
    assert (result.rows, result.findings) == (ROWS, [])


@pytest.mark.parametrize(
    ("text", "encoding"), [("主泵轴承过热。", "gbk"), ("變壓器過熱導致跳閘。", "big5")]
)
def test_chinese_encodings_are_recognised(read, text, encoding):
    assert read(f"文本,label\n{text},1\n".encode(encoding)).rows == [(text, "1")]


def test_another_encoding_can_be_named(read):
    assert read("text,label\nНасос,1\n".encode("cp1251"), encoding="cp1251").rows == [
        ("Насос", "1")
    ]


def test_cells_that_look_like_comments_nulls_or_numbers_are_kept(read):
    texts = ["#2 pump", "NA", "null", "007", "1e3", "=A1"]
    result = read("id,text,label\n" + "".join(f"01,{text},0\n" for text in texts))
    assert [(d.id, d.text) for d in result.documents] == [("01", text) for text in texts]


def test_a_blank_label_is_no_label(read):
    assert read("text,label\nIt failed.,\nIt ran., \nIt leaked.,0\n").rows == [
        ("It failed.", None),
        ("It ran.", None),
        ("It leaked.", "0"),
    ]


def test_a_row_with_stray_commas_or_quotes_is_refused_by_line(read):
    result = read(CLEAN + 'It failed, again,1\n"B" valve stuck,0\nIt ran.,0\n')
    assert (len(result.documents), result.lines("refused")) == (3, [4, 5])


def test_quotation_marks_in_unquoted_tsv_never_join_rows(read):
    result = read('text\tlabel\n"The pump tripped.\t0\nA seal failed."\t1\nA 2" pipe.\t0\n')
    assert len(result.documents) == 3 or result.lines("refused") == [2]


@pytest.mark.parametrize(
    ("header", "options", "remedy"),
    [
        ("Remarks,Verdict", {}, "--read text=COLUMN, one of: Remarks, Verdict"),
        ("Narrative,Event Text", {}, '--read text=Narrative or --read text="Event Text"'),
        ("text,Verdict", {"label": "verdikt"}, "--read label=COLUMN, one of: text, Verdict"),
    ],
)
def test_an_unclear_column_is_asked_for(read, header, options, remedy):
    with pytest.raises(FaultlensError, match=remedy):
        read(f"{header}\nThe tag had a wrong description.,1\n", **options)


def test_columns_can_be_named(read):
    result = read(
        "Remarks,Verdict,Unit\nIt ran.,no,A\n", text="remarks", label="Verdict", group="unit"
    )
    assert (result.rows, result.documents[0].group) == ([("It ran.", "no")], "A")


def test_a_message_about_a_missing_header_does_not_repeat_the_text(read):
    with pytest.raises(FaultlensError) as error:
        read("The guard left the gate open.,1\n")
    assert "guard" not in str(error.value)


def test_every_sheet_is_read_and_numbers_are_as_typed(read, workbook):
    first = [["Labels for 2024"], [], ["Text", "Label"], ["It ran.", 0]]
    result = read(
        workbook({"Cover": [["Plant A"]], "One": first, "Two": [TABLE[0], ["It broke.", True]]})
    )
    assert result.rows == [("It ran.", "0"), ("It broke.", "true")]
    assert (result.documents[0].source[-4:], result.documents[0].line) == ("#One", 4)
    assert [finding.source[-6:] for finding in result.findings] == ["#Cover"]


def test_a_cell_merged_down_belongs_to_each_row(read, workbook):
    rows = [["Report No.", "Text"], [2192000001, "It ran."], [None, "It broke."]]
    documents = read(workbook({"One": rows}, merge="A2:A3")).documents
    assert [document.group for document in documents] == ["2192000001"] * 2
