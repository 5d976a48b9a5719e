"""A registry under kills, full disks, rivals and damage, on a disk and on S3."""

import errno
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import httpx
import pytest
from moto.server import ThreadedMotoServer

from faultlens.core.errors import FaultlensError
from faultlens.store import registry as registry_module
from faultlens.store.folder import Folder
from faultlens.store.registry import Registry

KILLED_WHILE_COPYING = """
import os, shutil, signal, sys
from faultlens.store.folder import Folder
from faultlens.store.registry import Registry

def copy(source, target, _):
    if (content := source.read()) == b"weights":
        os.kill(os.getpid(), signal.SIGKILL)
    target.write(content)

shutil.copyfileobj = copy
Registry(Folder.at(sys.argv[1])).add("ner", Folder.at(sys.argv[2]))
"""


@pytest.fixture(scope="module")
def s3_endpoint():
    server = ThreadedMotoServer("127.0.0.1", port=0, verbose=False)
    server.start()
    url = "http://{}:{}".format(*server.get_host_and_port())
    httpx.put(f"{url}/registries", trust_env=False).raise_for_status()
    yield url
    server.stop()


@pytest.fixture(params=["disk", "s3"])
def place(request, tmp_path, monkeypatch) -> Folder:
    if request.param == "disk":
        return Folder.at(tmp_path)
    monkeypatch.setenv("AWS_ENDPOINT_URL", request.getfixturevalue("s3_endpoint"))
    for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        monkeypatch.setenv(name, "test")
    return Folder.at(f"s3://registries/{tmp_path.name}")


@pytest.fixture
def registry(place, sealed) -> Registry:
    """With one version of `ner`."""
    registry = Registry(place)
    registry.add("ner", sealed("first"))
    return registry


def stored(place: Folder) -> list[int]:
    return [int(name) for name in (place / "models" / "ner").names() if name.isdecimal()]


def test_a_killed_writer_leaves_no_version_and_a_day_later_no_files(
    registry, place, sealed, monkeypatch
):
    command = [sys.executable, "-c", KILLED_WHILE_COPYING, str(place), str(sealed())]
    assert subprocess.run(command).returncode == -signal.SIGKILL
    assert (registry.numbers("ner"), registry.resolve("ner").ref) == ([1], "ner:1")

    # So soon, the files could be those of a writer that is still at work.
    assert (registry.add("ner", sealed()), stored(place)) == (3, [1, 2, 3])
    monkeypatch.setattr(registry_module, "_ABANDONED_SECONDS", -1)
    registry.add("ner", sealed())
    assert stored(place) == registry.numbers("ner") == [1, 3, 4]


def test_a_writer_whose_files_were_cleared_registers_nothing(registry, sealed, monkeypatch):
    copy = Folder.copy_to

    def copy_and_stall(source, target):
        monkeypatch.setattr(Folder, "copy_to", copy)
        copy(source, target)
        registry.add("ner", sealed())

    monkeypatch.setattr(registry_module, "_ABANDONED_SECONDS", -1)
    monkeypatch.setattr(Folder, "copy_to", copy_and_stall)
    with pytest.raises(FaultlensError, match="abandoned"):
        registry.add("ner", sealed())
    assert registry.numbers("ner") == [1, 3]


# A claim, the model's three files, and the mark that they are complete.
@pytest.mark.parametrize("room", range(5))
def test_a_disk_that_fills_at_any_write_leaves_the_registry_as_it_was(
    registry, place, sealed, monkeypatch, room
):
    writer, writes = Folder.writer, count()

    def filling(folder, name):
        if next(writes) >= room:
            raise OSError(errno.ENOSPC, "No space left on device")
        return writer(folder, name)

    monkeypatch.setattr(Folder, "writer", filling)
    with pytest.raises(FaultlensError, match=r"Cannot store a version of ner .*No space.*room"):
        registry.add("ner", sealed())
    assert stored(place) == registry.numbers("ner") == [1]


def test_a_version_whose_mark_was_taken_but_not_confirmed_stays_whole(
    registry, sealed, monkeypatch
):
    write = Folder.write

    def unconfirmed(folder, name):
        write(folder, name)
        if folder.parts[-1] == "ready":
            raise TimeoutError

    monkeypatch.setattr(Folder, "write", unconfirmed)
    with pytest.raises(FaultlensError, match="Cannot store"):
        registry.add("ner", sealed("second"))
    assert registry.promote("ner:2").folder.read("weights") == b"second"


def test_a_promotion_that_cannot_be_stored_changes_nothing(registry, sealed, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    registry.add("ner", sealed())
    monkeypatch.setattr(Folder, "write", full)
    with pytest.raises(FaultlensError, match="Cannot store the live version of ner"):
        registry.promote("ner:2")
    assert registry.live("ner").ref == "ner:1"


def test_writers_at_the_same_time_each_get_their_own_version(place, sealed):
    registry, models = Registry(place), [sealed(str(writer)) for writer in range(6)]
    with ThreadPoolExecutor(6) as pool:
        numbers = list(pool.map(lambda model: registry.add("ner", model), models))

    assert registry.numbers("ner") == sorted(stored(place)) == sorted(numbers)
    weights = [int(registry.version("ner", number).folder.read("weights")) for number in numbers]
    assert weights == list(range(6))


def test_a_damaged_version_goes_live_by_neither_promotion_nor_rollback(registry, place, sealed):
    registry.promote(f"ner:{registry.add('ner', sealed())}")
    registry.version("ner", 1).folder.write("weights", "firsT")

    for change in (lambda: registry.promote("ner:1"), lambda: registry.rollback("ner")):
        with pytest.raises(FaultlensError, match=f"damaged: {place}/models/ner/1/weights"):
            change()
    assert registry.live("ner").ref == "ner:2"
