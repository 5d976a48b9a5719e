"""Archives on three nodes, two of which declare a GPU, with an S3 server on loopback."""

import json
import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
import ray
from pyarrow import parquet
from ray._private import state

import faultlens
from faultlens.distributed.cluster import connected, environment
from faultlens.store.folder import Folder

pytestmark = pytest.mark.faults

SECRET = "Xylophone"


def write_archive(folder: Folder, records: int) -> None:
    """One large table, with an id that repeats, among small files and a broken one."""
    text = f"The pump leaked because of corrosion at unit {{}}. {SECRET} inspected the valve."
    rows = (json.dumps({"id": n % 1000, "text": text.format(n)}) for n in range(records))
    folder.write("events.jsonl", "\n".join([*rows, f'{{"text": "{SECRET}']))
    folder.write("broken.pdf", f"%PDF-1.7 {SECRET}")
    for number in range(10):
        folder.write(f"report {number}.txt", text.format(number))


def parts(folder: Folder) -> list[str]:
    return [name for name in folder.names() if name.endswith(".parquet")]


def rows(folder: Folder) -> list[dict]:
    """Parts' names sort as the reports do, and each has its unread files last."""
    table = parquet.read_table(folder.path, filesystem=folder.filesystem)
    return sorted(table.to_pylist(), key=lambda row: row["id"] is None)


@contextmanager
def under_way(shell, command, output, **options):
    """The command's process, once it has written some parts."""
    with shell.start("faultlens", *command, stderr=subprocess.PIPE, **options) as driver:
        try:
            shell.wait_until(lambda: len(parts(output)) >= 3 or driver.poll() is not None)
            assert driver.poll() is None, driver.stderr.read()
            yield driver
        finally:
            driver.kill()


def workers() -> list[dict]:
    actors = state.actors().values()
    return [a for a in actors if a["State"] == "ALIVE" and "_Worker" in a["ActorClassName"]]


def paused_with_two_workers(driver) -> bool:
    """Lets the driver run for a moment, as a worker that is starting fetches its model from it."""
    driver.send_signal(signal.SIGCONT)
    time.sleep(0.02)
    driver.send_signal(signal.SIGSTOP)
    return len(workers()) == 2


def test_a_killed_run_on_s3_resumes_with_each_report_once_and_its_first_models(
    cluster, bucket, new_shell, tmp_path
):
    shell = new_shell(**bucket, FAULTLENS_HOME="s3://plant/home")
    source, output = "s3://plant/reports", Folder.at("s3://plant/results")
    command = ["analyze", source, "-o", output, "--address", cluster.address, "--part-size", 8000]
    with environment(shell.variables):
        write_archive(Folder.at(source), 8000)
        faultlens.train("keywords"), faultlens.train("keywords"), faultlens.train("glossary")
        faultlens.report(source, tmp_path / "plain.parquet")

        with under_way(shell, command, output) as driver:
            driver.send_signal(signal.SIGKILL)
        kept = {name: output.read(name) for name in parts(output)}
        assert 0 < len(rows(output)) < 16_000
        faultlens.promote("causal:2")
        _, refusal = shell.run("faultlens", *command, status=2)
        _, stderr = shell.run("faultlens", *command, "--resume", status=1)

        assert "Add --resume" in refusal
        assert rows(output) == rows(Folder.at(tmp_path / "plain.parquet"))
        assert {row["models"] for row in rows(output)} == {"ner:1, causal:1", None}
        assert {name: output.read(name) for name in kept} == kept
        assert "_SUCCESS" in output.names()
    assert "up to 3, each with 1 CPU." in stderr
    assert "Reports analysed: 8,010." in stderr and "Not read: 2." in stderr
    logs = Path(cluster.head_node.get_logs_dir_path()).rglob("*.*")
    assert SECRET not in stderr
    assert not [log for log in logs if log.is_file() and SECRET.encode() in log.read_bytes()]


def test_a_private_ray_gives_the_rows_of_plain_analyze(shell, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_archive(Folder.at("报告 2026"), 100)
    with environment(shell.variables):
        faultlens.train("keywords")
        faultlens.report("报告 2026", "plain.parquet")

    shell.run("faultlens", "analyze", "报告 2026", "-o", "out/", "--address", "local", status=1)

    assert rows(Folder.at("out")) == rows(Folder.at("plain.parquet"))


def test_gpu_workers_go_on_through_a_killed_worker_and_a_lost_node_with_no_shared_home(
    cluster, shell, tiny, tmp_path
):
    source, output = Folder.at(tmp_path / "reports"), Folder.at(tmp_path / "results")
    write_archive(source, 8000)
    shell.run("faultlens", "train", "bert", *tiny)
    with environment(shell.variables):
        faultlens.report(str(source), tmp_path / "plain.parquet")
    command = ["analyze", source, "-o", output, "--address", cluster.address, "--part-size", 8000]

    with connected(cluster.address), under_way(shell, command, output) as driver:
        # Paused, the driver hands out no work, so the run cannot end before the faults.
        shell.wait_until(lambda: paused_with_two_workers(driver))
        assert "_SUCCESS" not in output.names()
        killed, lost = workers()
        assert {worker["Address"]["NodeID"] for worker in (killed, lost)} == cluster.gpu_nodes
        assert not ray.available_resources().get("GPU")
        shutil.rmtree(shell.home)
        os.kill(killed["Pid"], signal.SIGKILL)
        (node,) = (n for n in cluster.worker_nodes if n.node_id == lost["Address"]["NodeID"])
        cluster.remove_node(node, allow_graceful=False)
        driver.send_signal(signal.SIGCONT)
        _, stderr = driver.communicate(timeout=420)

    assert driver.returncode == 1 and "Reports analysed: 8,010." in stderr, stderr
    found, expected = rows(output), rows(Folder.at(tmp_path / "plain.parquet"))
    # A score's last decimal can depend on what else was in its batch.
    assert [row.pop("probability") for row in found] == pytest.approx(
        [row.pop("probability") for row in expected], abs=2e-4
    )
    assert found == expected
