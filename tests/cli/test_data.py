import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from faultlens.cli.data import READ_KEYS, app, read_options
from faultlens.core.errors import FaultlensError
from faultlens.data.options import ReadOptions

RECORD = {
    "id": "7",
    "group": "2192000001",
    "text": "The seal leaked.",
    "label": "1",
    "entities": [{"start": 4, "end": 8, "label": "Component"}],
}


def run(*arguments):
    return CliRunner().invoke(app, [str(a) for a in arguments], catch_exceptions=False)


@pytest.fixture
def data(tmp_path):
    records = [RECORD, {"text": "The seal leaked.", "label": "0"}, {"label": "1"}]
    (path := tmp_path / "data.jsonl").write_text("\n".join(map(json.dumps, records)))
    return path


def test_convert_prints_canonical_records_and_reports_refusals_apart(data):
    result = run("convert", data)
    second = {"id": "2", "text": "The seal leaked.", "label": "0"}
    assert [json.loads(line) for line in result.stdout.splitlines()] == [RECORD, second]
    assert "Refused (1): has no text" in result.stderr and "data.jsonl:3" in result.stderr


def test_convert_writes_the_format_that_the_suffix_names(data, tmp_path):
    run("convert", data, "-o", parquet := tmp_path / "out.parquet")
    assert run("convert", parquet).stdout == run("convert", data).stdout
    result = run("convert", data, "-o", conll := tmp_path / "out.bmes")
    assert "The\tO\nseal\tS-Component\nleaked.\tO\n" in conll.read_text()
    assert "cannot hold a record's class" in result.stderr


def test_convert_does_not_overwrite_its_input(data):
    with pytest.raises(FaultlensError, match="among the inputs"):
        run("convert", data, "-o", data)


def test_check_shows_counts_and_each_finding_by_line(data):
    shown = run("check", data).stdout
    assert "Component (1)" in shown and "data.jsonl:3" in shown and "seal" not in shown
    report = json.loads(run("check", data, "--json").stdout)
    assert (report["records"], report["labels"]) == (2, {"1": 1, "0": 1})
    assert (report["duplicates"], report["contradictions"]) == (1, 1)


def test_check_counts_text_that_train_and_test_share(tmp_path):
    for split in ("train", "test"):
        (tmp_path / f"{split}.txt").write_text(f"pump B-Item\n\n{split} O\n")
    report = json.loads(run("check", tmp_path, "--json").stdout)
    assert (report["splits"], report["shared"]) == ({"train": 2, "test": 2}, 1)


@pytest.mark.parametrize(
    ("pair", "message"),
    [("text", "key=value"), ("lable=x", "Did you mean 'label'"), ("encoding=klingon", "gb18030")],
)
def test_a_wrong_read_option_is_explained(pair, message):
    with pytest.raises(FaultlensError, match=message):
        read_options([pair])


def test_the_commands_are_declared_without_importing_any_reader():
    code = "import sys, faultlens.cli.data; print({'pyarrow', 'numpy', 'chardet'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_the_help_names_every_read_option():
    assert READ_KEYS.split(", ") == list(ReadOptions.model_fields)
