import pytest

from faultlens.core.errors import FaultlensError
from faultlens.data import limits
from faultlens.data.reports import read_reports

TABLE = "text,label\nThe pump tripped.,0\n"


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("FILE_BYTES", TABLE),
        ("LINE_CHARACTERS", TABLE),
        ("TEXT_CHARACTERS", TABLE),
        ("ARCHIVE_BYTES", {"a.csv": TABLE}),
        ("ARCHIVE_FILES", {f"{n}.csv": TABLE for n in range(11)}),
        ("OFFICE_BYTES", {"[Content_Types].xml": TABLE, "xl/workbook.xml": TABLE}),
    ],
)
def test_data_past_a_limit_is_refused_by_name(read, monkeypatch, limit, content):
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(FaultlensError, match="past the limit of 10 "):
        read(content)


def test_a_cell_in_a_sheets_far_corner_is_refused_before_the_grid_is_built(read, workbook):
    with pytest.raises(FaultlensError, match="cells a sheet"):
        read(workbook({"A": [["text"], ["It ran."]]}, cells={"XFD1048576": 1}))


def test_deeply_nested_json_is_refused(read):
    with pytest.raises(FaultlensError, match="recursion limit"):
        read("[" * 100_000)


def test_an_archive_inside_an_archive_is_not_opened(read):
    with pytest.raises(FaultlensError, match="inside an archive"):
        read({"inner.zip": {"a.csv": TABLE}})


def test_a_pdf_with_too_many_pages_is_unreadable(write, pdf, monkeypatch):
    monkeypatch.setattr(limits, "PAGES", 1)
    (result,) = read_reports([write("a.pdf", pdf(["One."], ["Two."]))])
    assert "limit of 1 pages" in result.reason
