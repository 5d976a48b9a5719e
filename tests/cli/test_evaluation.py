import json

import pytest
from typer.testing import CliRunner

from faultlens import FaultlensError
from faultlens.cli.main import app


def run(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


def test_evaluate_on_dev_data_repeats_the_registered_score():
    trained = json.loads(run("train", "keywords", "--data", "sample", "--json"))
    found = json.loads(run("evaluate", "causal", "--data", "sample:dev", "--json"))
    assert (found["f1"], found["trained_on"]) == (trained["best"]["dev_f1"], 0)
    assert found["intervals"]["f1"][0] < found["f1"] < found["intervals"]["f1"][1]
    assert "synthetic" in run("evaluate", "causal", "--data", "sample:dev")


def test_evaluate_prints_a_record_as_plain_text(small_corpus, tmp_path):
    run("train", "keywords", "--data", small_corpus)
    data = tmp_path / "odd.jsonl"
    data.write_text(json.dumps({"text": "A [bold]seal\x1b[2J wore.", "label": "1"}))
    printed = run("evaluate", "causal", "--data", data)
    assert "[bold]seal" in printed and "\x1b" not in printed


def test_compare_prints_the_table_the_learning_curve_and_the_method():
    printed = run(
        "compare", "keywords", "keywords:seed=1", "--data=sample", "--folds=2", "--fractions=.5,1"
    )
    for part in ("2 folds by report", "no, p=1.000", "50%", "Nadeau", "synthetic"):
        assert part in printed


def test_fractions_must_be_numbers():
    with pytest.raises(FaultlensError, match="--fractions cannot be '10%'"):
        run("compare", "keywords", "--data", "sample", "--fractions", "10%")


def test_runs_are_listed_and_reported(tmp_path):
    page = tmp_path / "page.html"
    with pytest.raises(FaultlensError, match="no runs"):
        run("runs", "report", "-o", page)
    run("train", "keywords", "--data", "sample")
    (listed,) = json.loads(run("runs", "list", "--json"))["runs"]
    assert listed["ref"] == "causal:1" and listed["id"] in run("runs", "list")
    run("runs", "report", listed["id"], "-o", page)
    assert all(part in page.read_text() for part in ("causal:1", "on sample", "synthetic"))
    with pytest.raises(FaultlensError, match="Unknown run 'other'"):
        run("runs", "report", "other", "-o", page)
