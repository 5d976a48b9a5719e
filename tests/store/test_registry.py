import shutil

import pytest

from faultlens.core.errors import FaultlensError
from faultlens.store.folder import Folder, home
from faultlens.store.registry import Registry


@pytest.fixture
def registry() -> Registry:
    return Registry(home())


@pytest.fixture
def stocked(registry, sealed) -> Registry:
    """With three versions of `ner`."""
    for number in "123":
        registry.add("ner", sealed(number))
    return registry


def test_only_the_first_version_goes_live_by_itself(stocked):
    assert stocked.numbers("ner") == [1, 2, 3]
    assert stocked.resolve("ner").ref == "ner:1"
    assert stocked.resolve("ner:2").folder.read("weights") == b"2"


def test_promoting_a_bare_name_takes_its_newest_version(stocked):
    assert stocked.promote("ner").ref == stocked.live("ner").ref == "ner:3"


def test_rollbacks_retrace_the_promotions(stocked):
    for ref in ("ner:3", "ner:2", "ner:2"):
        stocked.promote(ref)
    assert [stocked.rollback("ner").ref for _ in range(2)] == ["ner:3", "ner:1"]
    with pytest.raises(FaultlensError, match="No earlier version of ner has been live"):
        stocked.rollback("ner")


def test_two_promotions_of_one_version_at_once_take_one_rollback(stocked, monkeypatch):
    write = Folder.write

    def write_after_a_rival(folder, name):
        monkeypatch.setattr(Folder, "write", write)
        stocked.promote("ner:2")
        write(folder, name)

    monkeypatch.setattr(Folder, "write", write_after_a_rival)
    stocked.promote("ner:2")
    assert stocked.rollback("ner").ref == "ner:1"


def test_a_slow_writer_does_not_unseat_the_version_that_went_live(registry, sealed, monkeypatch):
    copy = Folder.copy_to

    def copy_after_a_rival(source, target):
        monkeypatch.setattr(Folder, "copy_to", copy)
        registry.add("ner", sealed("quick"))
        copy(source, target)

    monkeypatch.setattr(Folder, "copy_to", copy_after_a_rival)
    registry.add("ner", sealed("slow"))
    assert registry.live("ner").folder.read("weights") == b"quick"


def test_a_failed_copy_leaves_no_version(registry, sealed, monkeypatch):
    def disk_full(*_):
        raise OSError("No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfileobj", disk_full)
        with pytest.raises(
            FaultlensError, match=r"Cannot store a version of ner in .*No space left"
        ):
            registry.add("ner", sealed())
    assert registry.names() == registry.version("ner", 1).folder.names() == []
    number = registry.add("ner", sealed())
    assert registry.live("ner") == registry.version("ner", number)


def test_stray_files_are_ignored(stocked):
    models = home() / "models"
    models.write("notes.txt")
    for folder in ("", "ner", "ner/ready", "ner/live", "ner/claims"):
        (models / folder).write(".DS_Store")
    assert stocked.names() == ["ner"]
    assert stocked.promote("ner").ref == stocked.live("ner").ref == "ner:3"


@pytest.mark.parametrize("name", ["", "Ner", "../up", "a/b", "a:1", ".hidden", "泵", "x" * 65])
def test_an_odd_name_is_refused_before_anything_is_written(registry, sealed, name):
    with pytest.raises(FaultlensError, match="cannot name a model"):
        registry.add(name, sealed())
    assert home().names() == []


@pytest.mark.parametrize("name", ["ner", "pumps"])
def test_a_name_keeps_its_task(registry, sealed, name):
    registry.add("pumps", sealed())
    with pytest.raises(FaultlensError, match=f"'{name}' is for ner models"):
        registry.add(name, sealed(task="causal"))


@pytest.mark.parametrize(
    ("ref", "task", "message"),
    [
        ("ner:4", None, "ner has no version '4'. It has: 1, 2, 3."),
        ("ner:latest", None, "ner has no version 'latest'"),
        ("nre", None, "Did you mean 'ner'"),
        ("x" * 300, None, "Unknown model"),
        ("causal", None, "Make one with `faultlens tune causal"),
        ("ner", "causal", "ner is a ner model, where a causal model is needed"),
        ("./nowhere", "ner", "is not a model folder"),
    ],
)
def test_a_bad_reference_is_explained(stocked, ref, task, message):
    with pytest.raises(FaultlensError, match=message):
        stocked.resolve(ref, task)


@pytest.mark.parametrize("name", ["export", "模型 v1:final"])
def test_a_model_folder_is_a_reference(registry, sealed, tmp_path, monkeypatch, name):
    sealed().copy_to(Folder.at(tmp_path / name))
    monkeypatch.chdir(tmp_path)
    assert registry.choose(name, None) == {"ner": str(tmp_path / name)}


def test_only_the_tasks_own_names_answer_unasked(registry, sealed):
    registry.add("demo-ner", sealed())
    with pytest.raises(FaultlensError, match=r"Make one with .* from: demo-ner"):
        registry.choose(None, None)
    registry.add("causal", sealed(task="causal"))
    assert registry.choose(None, None) == {"causal": "causal"}
    assert registry.choose("demo-ner", None) == {"ner": "demo-ner", "causal": "causal"}
