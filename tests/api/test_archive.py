"""Archives without Ray, which changes only where parts are made. tests/e2e has the rest."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from pyarrow import parquet
from typer.testing import CliRunner

import faultlens
from faultlens import FaultlensError
from faultlens.analysis import analyzer
from faultlens.api import archive
from faultlens.cli.main import app
from faultlens.data.reports import Unreadable
from faultlens.distributed.resources import Nodes
from faultlens.reports.archive.ledger import Ledger
from faultlens.reports.archive.output import Output
from faultlens.reports.job import Summary


@pytest.fixture(autouse=True)
def _archive(_isolated, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    faultlens.train("keywords")
    Path("in").mkdir()
    Path("in/a.txt").write_text("The pump tripped due to rust. All else was well.")
    Path("in/b.pdf").write_bytes(b"%PDF-1.7 and then nothing")
    rows = (json.dumps({"id": "same", "text": f"Seal {n} leaked due to wear."}) for n in range(40))
    Path("in/c.jsonl").write_text("\n".join(rows))
    Path("in/d.csv").write_text("id,text\n1,主泵因轴承过热跳闸。\n2,\n", "utf-8")


def run(**options):
    return faultlens.analyze_archive("in", "out", **{"part_size": 600, **options})


def interrupt(after=3):
    add = Output.add

    def add_some(output, result):
        if len(list(Path("out").glob("*.parquet"))) == after:
            raise KeyboardInterrupt
        add(output, result)

    with pytest.MonkeyPatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Output, "add", add_some)
        run()


def rows(path="out"):
    return sorted(map(repr, parquet.read_table(path).to_pylist()))


def plain(**options):
    faultlens.report("in", "plain.parquet", **options)
    return rows("plain.parquet")


def snapshot():
    return {
        f: (f.stat().st_mtime_ns, f.read_bytes()) for f in Path("out").rglob("*") if f.is_file()
    }


def test_the_parts_hold_the_columns_rows_and_summary_of_plain_analyze():
    faultlens.train("glossary")

    summary = run()

    assert summary == faultlens.report("in", "plain.parquet")
    assert rows() == rows("plain.parquet")
    assert parquet.read_table("out").schema == parquet.read_schema("plain.parquet")
    assert len(list(Path("out").glob("*.parquet"))) > 5
    assert Path("out/_SUCCESS").exists()
    assert Path("out").stat().st_mode & 0o077 == 0


def test_a_resumed_run_keeps_its_parts_and_its_models_through_a_promotion():
    expected = plain()
    interrupt()
    before = snapshot()
    faultlens.train("keywords"), faultlens.promote("causal:2"), faultlens.train("glossary")

    summary = run(resume=True, causal="causal", part_size=1000)

    assert Path("out/_SUCCESS") not in before
    assert before.items() < snapshot().items()
    assert rows() == expected
    assert (summary.reports, len(summary.unread)) == (42, 2)


def test_resume_starts_a_run_that_has_not_begun_and_only_sums_up_a_finished_one(monkeypatch):
    summary = run(resume=True)
    monkeypatch.delattr(archive, "analyze_part")

    assert run(resume=True, address="unreached") == summary


def test_a_result_that_comes_twice_is_written_and_counted_once(monkeypatch):
    enter = Ledger.enter
    monkeypatch.setattr(Ledger, "enter", lambda *given: (enter(*given), enter(*given)))

    assert run().reports == 42
    assert rows() == plain()


def test_a_part_that_a_kill_leaves_half_written_is_not_among_the_results(monkeypatch):
    interrupt()
    before = rows()
    with monkeypatch.context() as patch, pytest.raises(FaultlensError, match="has room"):
        patch.setattr(os, "fsync", lambda file: (os.ftruncate(file, 99), os.close(-1)))
        run(resume=True)

    assert rows() == before
    assert len(list(Path("out").rglob("*.parquet"))) == 3
    run(resume=True)
    assert rows() == plain()
    assert sorted(os.listdir("out/_faultlens")) == ["inputs", "manifest"]  # noqa: PTH208


def test_parts_that_are_lost_or_cut_short_are_made_again():
    run()
    lost, empty, cut = sorted(Path("out").glob("*.parquet"))[1:6:2]
    lost.unlink(), os.truncate(empty, 0), os.truncate(cut, 500)

    run(resume=True, part_size=250)

    assert rows() == plain()


def edit(path, old, new):
    Path(path).write_text(Path(path).read_text("utf-8").replace(old, new), "utf-8")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda: Path("in/b2.txt").write_text("More."), "in/b2.txt is new"),
        (lambda: Path("in/z.txt").write_text("More."), "in/z.txt is new"),
        (lambda: Path("in/a.txt").unlink(), "in/a.txt is no longer among them"),
        (lambda: Path("in/d.csv").unlink(), "in/d.csv is no longer among them"),
        (lambda: edit("in/d.csv", "1,", "11,"), "in/d.csv had 44 bytes, and has 45"),
        (lambda: edit("in/c.jsonl", "Seal 7", "Pipe 7"), "in/c.jsonl has been edited"),
    ],
)
def test_changed_inputs_are_refused_until_they_are_put_back(change, message):
    interrupt()
    before = snapshot()
    shutil.copytree("in", "backup", copy_function=shutil.copy)
    change()

    with pytest.raises(FaultlensError, match=message):
        run(resume=True)

    assert snapshot() == before
    shutil.rmtree("in"), shutil.move("backup", "in")
    run(resume=True)
    assert rows() == plain()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "Add --resume"),
        ({"resume": True, "causal": "causal:2"}, "began with causal:1"),
        ({"resume": True, "ner": "ner"}, "began with no ner model"),
        ({"resume": True, "read": faultlens.ReadOptions(id="x")}, "began with no --read id"),
    ],
)
def test_an_earlier_run_is_neither_replaced_nor_mixed_with_another(options, message):
    interrupt()
    before = snapshot()
    faultlens.train("keywords"), faultlens.train("glossary")

    with pytest.raises(FaultlensError, match=message):
        run(**options)

    assert snapshot() == before


def test_another_model_of_the_same_name_is_refused(tmp_path, monkeypatch):
    interrupt()
    monkeypatch.setenv("FAULTLENS_HOME", str(tmp_path / "another home"))
    faultlens.train("keywords", seed=1)

    with pytest.raises(FaultlensError, match="causal:1 is not the model"):
        run(resume=True)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("in -o in/out/", "inside the input"),
        ("in/a.txt -o ./ --resume", "holds other files"),
        ("in -o out.html --address local", "a folder of Parquet files"),
        ("in --address local", "Give one -o"),
        ("in -o out/ -o out.html", "Give one -o"),
        ("in -o out/ --workers 2", "Add --address"),
        ("in -o out/ --part-size 0", "cannot be 0"),
        ("in -o runtime_resources/out/", "would be lost"),
        ("missing -o out/", "No file or folder missing"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(arguments, message):
    result = CliRunner().invoke(app, ["analyze", *arguments.split()])

    assert isinstance(result.exception, FaultlensError) and message in str(result.exception)
    assert [path.name for path in Path().iterdir()] == ["in"]


def test_broken_files_show_in_the_summary_and_status_of_a_resumed_run_too():
    interrupt()

    result = CliRunner().invoke(app, ["analyze", "in", "-o", "out/", "--resume"])

    assert "Not read: in/b.pdf" in result.stderr and "Not read: 2." in result.stderr
    assert result.exit_code == 1


def test_a_file_that_could_not_be_fetched_is_tried_again_on_resume(monkeypatch):
    def down():
        raise ConnectionError("no answer")

    files = [replace(f, open=down) if "c." in f.source else f for f in archive.find_files("in")]
    with monkeypatch.context() as patch:
        patch.setattr(archive, "find_files", lambda location: files)
        summary = run()

    assert Unreadable("in/c.jsonl", "could not be fetched (no answer)") in summary.unread
    assert not Path("out/_SUCCESS").exists()
    assert run(resume=True).reports == 42
    assert rows() == plain()


def fail_on(word, monkeypatch):
    outline = analyzer.outline
    monkeypatch.setattr(analyzer, "outline", lambda d: {}[d.text] if word in d.text else outline(d))


def test_a_report_that_breaks_the_analysis_costs_only_itself_and_is_not_quoted(monkeypatch):
    fail_on("Seal 7", monkeypatch)

    summary = run()

    (failed,) = (file for file in summary.unread if file.source == "in/c.jsonl:8")
    assert summary.reports == 41
    assert "KeyError" in failed.reason and "Seal" not in failed.reason


def test_a_worker_that_can_analyse_nothing_stops_the_run_and_gives_up_no_report(monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(FaultlensError, match="KeyError") as caught:
        fail_on("", patch)
        run()

    assert "pump" not in str(caught.value) and caught.value.__suppress_context__
    assert run(resume=True).reports == 42


def test_a_summary_counts_all_that_is_unread_and_lists_a_thousand():
    summary = Summary()
    for _ in range(3):
        summary.merge(Summary(unread=[Unreadable("a.csv:2", "has no text")] * 700))

    assert (len(summary.unread), summary.counts["Not read"]) == (1000, 2100)


@pytest.mark.parametrize(
    ("neural", "most", "gpu", "expected"),
    [
        (True, None, None, (6, 2, True)),
        (True, 4, None, (4, 2, True)),
        (True, None, False, (28, 1, False)),
        (False, None, None, (28, 1, False)),
    ],
)
def test_neural_models_get_a_worker_a_gpu_and_others_a_worker_a_cpu(neural, most, gpu, expected):
    model = SimpleNamespace(card=SimpleNamespace(settings=SimpleNamespace(neural=neural)))

    team = archive.worker_plan([Nodes(4, 0), Nodes(8, 2, 3)], [model], most, gpu)

    assert (team.concurrent, team.cpus, team.gpu) == expected


def test_with_no_address_ray_is_not_imported():
    script = (
        "import sys, faultlens; faultlens.report('in/a.txt', 'a.parquet'); "
        "faultlens.analyze_archive('in/a.txt', 'out'); sys.exit('ray' in sys.modules)"
    )

    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0
