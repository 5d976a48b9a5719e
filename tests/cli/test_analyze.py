import json

import pytest
from typer.testing import CliRunner

import faultlens
from faultlens.cli.main import app
from faultlens.core.document import Document


@pytest.fixture(autouse=True)
def _model(_isolated):
    faultlens.train("keywords")


def test_a_broken_file_costs_only_itself_and_shows_in_the_summary_and_status(tmp_path):
    (tmp_path / "a.txt").write_text("The pump tripped due to rust.")
    (tmp_path / "b.pdf").write_bytes(b"%PDF-1.7 and then nothing")
    (tmp_path / "c.txt").write_text("All was well.")

    result = CliRunner().invoke(app, ["analyze", str(tmp_path)])

    assert [json.loads(line)["id"] for line in result.stdout.splitlines()] == ["a.txt", "c.txt"]
    assert "b.pdf" in result.stderr
    assert "Not read: 1" in result.stderr
    assert result.exit_code == 1


def test_analyses_come_out_long_before_the_reports_are_all_read():
    reports = (Document(str(number), "The seal leaked.") for number in range(1_000_000))

    assert next(faultlens.load().stream(reports)).id == "0"
    assert int(next(reports).id) < 10_000


@pytest.mark.parametrize(
    ("heading", "decision"),
    [
        ("3.0 CAUSE OF THE EVENT", "not_causal"),
        ("Root Cause of Failure:", "not_causal"),
        ("二、故障原因分析", "not_causal"),
        ("# Pump trip caused by rust", "causal"),
    ],
)
def test_a_heading_is_a_finding_only_if_it_tells_something(heading, decision):
    analysis = faultlens.load()(f"{heading}\n\nThe seal was worn.")

    assert analysis.sentences[0].causal.decision == decision


def test_a_cause_in_a_column_of_its_own_is_not_passed_over_in_silence(tmp_path):
    table = tmp_path / "events.csv"
    table.write_text("Unit,Description,Root Cause\nNorth 2,The pump tripped.,Due to rust\n")

    (alone,) = faultlens.analyze(table)
    (both,) = faultlens.analyze(table, read=faultlens.ReadOptions(text="Description,Root Cause"))

    assert ["'Root Cause'" in warning for warning in alone.warnings] == [True]
    assert (both.warnings, both.sentences[1].causal.decision) == ([], "causal")
