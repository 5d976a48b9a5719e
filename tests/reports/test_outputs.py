import csv
import json
import re
from dataclasses import replace

import openpyxl
import pytest
from pyarrow import parquet
from typer.testing import CliRunner

import faultlens
from faultlens import FaultlensError
from faultlens.cli.main import app
from faultlens.inference.model import Model
from faultlens.reports import workbook

HOSTILE = [
    "=SUM(A1) failed due to a worn pump.",
    "<script>alert(1)</script> pump failed due to wear.",
    "<r>It failed due to <t>wear</r>",
]


@pytest.fixture(autouse=True)
def _rules(_isolated, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    faultlens.train("keywords"), faultlens.train("glossary")


@pytest.fixture
def write(tmp_path):
    def written(output, *texts, **options):
        records = (json.dumps({"id": f"@{n}", "text": text}) for n, text in enumerate(texts))
        (tmp_path / "in.jsonl").write_text("\n".join(records))
        faultlens.report("in.jsonl", output, **options)
        return tmp_path / output

    return written


def sheets(path):
    return {sheet.title: list(sheet.values)[1:] for sheet in openpyxl.load_workbook(path)}


def test_report_text_stays_text_in_a_workbook(write):
    path = write("out.xlsx", *HOSTILE)
    assert [row[-1] for row in sheets(path)["Flagged"]] == HOSTILE
    cells = (cell for sheet in openpyxl.load_workbook(path) for row in sheet for cell in row)
    assert "f" not in {cell.data_type for cell in cells}


def test_report_text_stays_text_in_csv(write):
    with write("out.csv", *HOSTILE).open(encoding="utf-8-sig") as file:
        first = next(csv.DictReader(file))
    assert (first["id"], first["text"]) == ("'@0", f"'{HOSTILE[0]}")
    assert first["causes"] == "stated: a worn pump → =SUM(A1) failed"


def test_the_page_runs_and_fetches_nothing_and_all_its_links_lead_somewhere(write):
    page = write("out.html", *HOSTILE, "All was well with the fan.").read_text("utf-8")
    assert "&lt;script&gt;" in page
    assert not re.search(r'<script|src=|url\(|href="[^#]', page)
    targets = set(re.findall(r'href="#([^"]+)"', page)) - {"closed"}
    assert {"e0", "s0-0", "s3"} <= targets <= set(re.findall(r' id="([^"]+)"', page))
    assert re.search(r"ner:1 \(glossary\)\. starter glossary", page)


def test_parquet_keeps_the_records_nested(write):
    [row] = parquet.read_table(write("out.parquet", HOSTILE[0])).to_pylist()
    assert (row["text"], row["decision"]) == (HOSTILE[0], "causal")
    assert row["causes"][0]["cause"]["entities"][0]["name"] == "pump"


def test_nothing_past_excels_limits_is_cut(write, monkeypatch):
    monkeypatch.setattr(workbook, "SHEET_ROWS", 2)
    text = f"It failed due to {'𠮷' * 40_000}."
    book = sheets(write("out.xlsx", text))
    assert "".join(row[-1] for row in book["Flagged"] + book["Flagged 2"]) == text


@pytest.mark.parametrize("suffix", ["html", "xlsx", "csv", "parquet"])
def test_notices_and_whatever_was_not_read_appear(write, monkeypatch, suffix):
    def load_with_notice(version, load=Model.load):
        model = load(version)
        data = model.card.data.model_copy(update={"notice": "It is synthetic."})
        return replace(model, card=model.card.model_copy(update={"data": data}))

    monkeypatch.setattr(Model, "load", load_with_notice)
    path = write(f"out.{suffix}", "Насос остановился из-за износа.", " ")
    readers = {"xlsx": sheets, "parquet": lambda file: parquet.read_table(file).to_pylist()}
    content = str(readers[suffix](path)) if suffix in readers else path.read_text("utf-8")
    for expected in ("It is synthetic.", "could not be read", "in.jsonl:2", "has no text"):
        assert expected in content


def test_the_user_chooses_the_categories_and_the_labels_to_rank(write, tmp_path):
    (tmp_path / "own.csv").write_text("term,label\ngremlin,Folklore\n")
    text = "The pump seal leaked due to gremlins."
    book = sheets(write("out.xlsx", text, categories="own.csv", equipment=["Component"]))
    assert book["Categories"] == [("Folklore", 1)]
    assert book["Equipment"] == [("seal", "Component", 1, 1, 0, 0)]


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        ("out.pdf", {}, "End the name in .html"),
        ("in.jsonl", {}, "is among the inputs"),
        ("out.html", {"equipment": ["Sytem"]}, "Did you mean 'System'"),
    ],
)
def test_mistakes_are_refused(write, output, options, message):
    with pytest.raises(FaultlensError, match=message):
        write(output, "A pump failed.", **options)


def test_a_run_that_fails_leaves_the_old_file(write, tmp_path):
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(FaultlensError, match="No report could be read"):
        write("out.csv", " ")
    assert (tmp_path / "out.csv").read_text() == "old"
    assert {path.name for path in tmp_path.iterdir()} == {"in.jsonl", "out.csv"}


def test_the_command_prints_what_it_would_write(tmp_path):
    (tmp_path / "a.txt").write_text("The fan failed due to wear.")
    printed = CliRunner().invoke(app, ["analyze", "a.txt"]).stdout
    CliRunner().invoke(app, ["analyze", "a.txt", "-o", "a.jsonl", "-o", "a.html"])
    assert json.loads(printed)["sentences"][0]["causes"][0]["cause"]["text"] == "wear"
    assert (tmp_path / "a.jsonl").read_text() == printed
    assert (tmp_path / "a.html").exists()
