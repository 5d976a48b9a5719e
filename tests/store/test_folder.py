import pickle

import pytest

from faultlens.core.errors import FaultlensError
from faultlens.store.folder import Folder, home, writable_home


@pytest.mark.parametrize("name", ["my runs", "数据", "50%20#?", "a:b"])
def test_a_relative_home_stays_where_the_command_ran(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FAULTLENS_HOME", f"./{name}")
    sent_to_a_worker = pickle.dumps(home() / "runs")
    monkeypatch.chdir(tmp_path.parent)
    pickle.loads(sent_to_a_worker).write("note.gz", "泵")
    assert (tmp_path / name / "runs" / "note.gz").read_text(encoding="utf-8") == "泵"


def test_a_file_uri_is_the_same_folder_as_its_path(tmp_path):
    Folder.at((tmp_path / "my runs").as_uri()).write("note", "text")
    assert Folder.at(tmp_path / "my runs").read("note") == b"text"


def test_what_is_not_a_folder_holds_nothing(tmp_path):
    folder = Folder.at(tmp_path)
    folder.write("file")
    assert (folder / "absent").names() == (folder / "file").names() == []


def test_a_new_home_is_private(tmp_path, monkeypatch):
    monkeypatch.setenv("FAULTLENS_HOME", str(tmp_path / "new"))
    assert writable_home().local.stat().st_mode & 0o077 == 0


def test_a_home_that_cannot_be_written_is_refused(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FAULTLENS_HOME", str(tmp_path / "file" / "home"))
    with pytest.raises(FaultlensError, match=r"Cannot write to .*Set FAULTLENS_HOME"):
        writable_home()
