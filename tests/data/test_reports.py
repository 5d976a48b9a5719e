import io
import tracemalloc

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from faultlens.core.errors import FaultlensError
from faultlens.data.options import ReadOptions
from faultlens.data.reports import Unreadable, read_reports
from faultlens.data.sentences import split_sentences


@pytest.fixture
def reports(write):
    def reports(name, content, **options):
        return list(read_reports([write(name, content)], ReadOptions(**options)))

    return reports


def sentences(report):
    return [" ".join(report.text[a:b].split()) for a, b in split_sentences(report.text)]


def label_at(spans, report, words):
    return next(s.label for s in spans if s.start <= report.text.index(words) < s.end)


def test_plain_text_is_kept_as_it_is(reports):
    text = "Report\t2021-001\nPlant\tA\n\nSummary, in short, follows.\r\nPage 1\n"
    (report,) = reports("a.txt", text.encode("utf-16"))
    assert (report.id, report.text, report.pages) == ("a.txt", text, ())


def test_a_sentence_runs_on_across_a_page_break_without_the_page_furniture(reports, pdf):
    first = [
        "Plant A report 17",
        "CAUSE OF THE EVENT",
        "The feed pump tripped because its",
        "Page 1 of 2",
    ]
    second = [
        "Plant A report 17",
        "seal was worn.",
        "Corrective Actions",
        "It was replaced.",
        "Page 2 of 2",
    ]
    (report,) = reports("a.pdf", pdf(first, second))
    assert sentences(report) == [
        "CAUSE OF THE EVENT",
        "The feed pump tripped because its seal was worn.",
        "Corrective Actions",
        "It was replaced.",
    ]
    assert [label_at(report.pages, report, word) for word in ("tripped", "worn")] == ["1", "2"]
    assert label_at(report.sections, report, "worn") == "CAUSE OF THE EVENT"
    assert label_at(report.sections, report, "replaced") == "Corrective Actions"


def test_findings_that_resemble_each_other_are_not_taken_for_headers(reports):
    pages = [f"Pump {n} tripped.\nIt was oiled {n} times.\nNobody was hurt." for n in (1, 2)]
    assert reports("a.txt", "\f".join(pages))[0].text == "\n".join(pages)


def test_the_nrc_forms_boilerplate_is_left_out_of_a_single_page(reports, pdf):
    form = [
        "NRC FORM 366A",
        "Estimated burden per response: 80 hours.",
        "1. FACILITY NAME",
        "Plant A",
    ]
    (report,) = reports(
        "a.pdf", pdf([*form, "NARRATIVE", "A seal leaked.", "NRC FORM 366A (08-2020)"])
    )
    assert report.text == "A seal leaked."


def test_a_scanned_page_is_listed_and_a_blank_one_is_not(reports, pdf):
    assert reports("a.pdf", pdf(["A seal leaked."], None, []))[0].unread_pages == (2,)


def test_a_scan_is_unreadable_not_empty(reports, pdf):
    assert "no text layer" in reports("a.pdf", pdf(None, None))[0].reason


def test_word_tables_are_read_in_place_and_headers_are_not(reports):
    word = docx.Document()
    word.sections[0].header.paragraphs[0].text = "Company confidential"
    word.add_heading("What happened")
    outer = word.add_table(1, 2)
    outer.cell(0, 0).merge(outer.cell(0, 1)).text = "The seal was worn."
    outer.cell(0, 0).add_table(1, 1).cell(0, 0).text = "It leaked."
    word.add_paragraph("It was replaced.")
    word.save(buffer := io.BytesIO())
    (report,) = reports("a.docx", buffer.getvalue())
    assert sentences(report) == [
        "What happened",
        "The seal was worn.",
        "It leaked.",
        "It was replaced.",
    ]
    assert label_at(report.sections, report, "worn") == "What happened"


def test_records_keep_their_ids_even_when_two_share_one(reports):
    records = [{"event_number": 7, "event_text": text} for text in ("It ran.", "It broke.")]
    found = reports("a.jsonl", records)
    assert [(r.id, r.text, r.line) for r in found] == [("7", "It ran.", 1), ("7", "It broke.", 2)]


def test_every_sheet_is_read(reports, workbook):
    sheets = {name: [["Description"], [f"{name} leaked."]] for name in "AB"}
    found = reports("a.xlsx", workbook(sheets))
    assert [(r.id, r.source[-2:]) for r in found] == [("a.xlsx:1", "#A"), ("a.xlsx:2", "#B")]


def test_a_table_saved_as_txt_is_a_table_and_its_columns_can_be_joined(reports):
    table = "ID\tDescription\tCause\n1\tIt leaked.\tWear.\n2\tIt ran.\t\n"
    found = reports("a.txt", table, text="Description,Cause")
    assert [report.text for report in found] == ["It leaked.\n\nWear.", "It ran."]


def test_a_broken_file_or_record_costs_only_itself(write, tmp_path):
    broken = {
        "a.pdf": b"%PDF-1.4 cut",
        "b.docx": b"PK\x03\x04 cut",
        "c.png": b"\x89PNG\r\n\x1a\n" + bytes(range(256)),
        "d.txt": " ",
        "e.csv": "Remarks\nIt ran.\n",
        "f.rtf": r"{\rtf1 It ran.}",
        "g.doc": b"\xd0\xcf\x11\xe0 cut",
    }
    others = {"h.jsonl": '{"text": "cut\n{"text": "It ran."}\n', "i/j.zip": {"k.txt": "It broke."}}
    for name, content in {**broken, **others, ".DS_Store": b"\0", "~$lock.docx": b"\0"}.items():
        write(name, content)
    (tmp_path / "gone.txt").symlink_to("nowhere")
    (tmp_path / "i" / "loop").symlink_to(tmp_path)
    found = list(read_reports([tmp_path]))
    failed = [r.source.removeprefix(f"{tmp_path}/") for r in found if isinstance(r, Unreadable)]
    assert failed == [*broken, "gone.txt", "h.jsonl:1"]
    assert [(r.id, r.text) for r in found[-2:]] == [
        ("h.jsonl:2", "It ran."),
        ("i/j.zip/k.txt", "It broke."),
    ]


def test_a_missing_path_is_refused_before_anything_is_read(write, tmp_path):
    with pytest.raises(FaultlensError, match=r"missing\.txt"):
        read_reports([write("a.txt", "It ran."), tmp_path / "missing.txt"])


def test_a_uri_is_read_like_a_path(write, tmp_path):
    write("a/b.zip", {"c.txt": "It ran."})
    assert [(r.id, r.text) for r in read_reports([tmp_path.as_uri()])] == [
        ("a/b.zip/c.txt", "It ran.")
    ]


@pytest.mark.parametrize(("name", "row"), [("a.jsonl", '{"text": "%s"}\n'), ("a.csv", "1,%s\n")])
def test_memory_does_not_grow_with_the_number_of_reports(write, name, row):
    def peak(count):
        header = "id,text\n" if name == "a.csv" else ""
        path = write(name, header + row % ("The pump tripped. " * 1000) * count)
        tracemalloc.start()
        assert sum(not isinstance(report, Unreadable) for report in read_reports([path])) == count
        _, highest = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return highest

    assert 1.2 * peak(300) > peak(1200)


def test_word_content_controls_insertions_and_text_boxes_are_read_once(reports):
    box = "<w:txbxContent><w:p><w:r><w:t>Boxed.</w:t></w:r></w:p></w:txbxContent>"
    control = f"""<w:sdt {nsdecls("w")} xmlns:mc="urn:compatibility"><w:sdtContent><w:p>
        <w:ins><w:r><w:t>New.</w:t></w:r></w:ins><w:del><w:r><w:t>Old.</w:t></w:r></w:del>
        <w:r><mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback></w:r>
        </w:p></w:sdtContent></w:sdt>"""
    word = docx.Document()
    word.element.body.insert(0, parse_xml(control))
    word.save(buffer := io.BytesIO())
    assert sentences(reports("a.docx", buffer.getvalue())[0]) == ["New.", "Boxed."]
