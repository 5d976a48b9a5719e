import errno
import io
import json
import pickle
import zipfile
from dataclasses import replace
from itertools import islice

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultlens.data import fetching
from faultlens.data.coverage import Coverage
from faultlens.data.files import find_files
from faultlens.data.options import DEFAULTS
from faultlens.data.parts import Part, read_parts, shards
from faultlens.data.reports import read_reports


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    (folder / "a.txt").write_text("The pump tripped.")
    rows = [json.dumps({"id": "same", "text": f"Seal {n} leaked."}) for n in range(30)]
    (folder / "b.jsonl").write_text("\n".join([*rows[:9], "{broken", *rows[9:]]))
    with zipfile.ZipFile(folder / "c.zip", "w") as nothing:
        nothing.writestr(".DS_Store", "")
    (folder / "d.txt").write_text("The fan seized.")
    return folder


def pending(files, coverage, size):
    cut = shards(files, coverage, size)
    return [item for shard in cut for item in read_parts(shard, DEFAULTS, size)]


@settings(deadline=None, max_examples=25)
@given(rounds=st.lists(st.tuples(st.integers(1, 900), st.sets(st.integers(0, 35))), max_size=3))
def test_each_report_comes_once_whichever_parts_were_kept_and_whatever_their_size(archive, rounds):
    files = list(find_files(archive))
    coverage, kept = Coverage(len(files)), []
    for size, survivors in [*rounds, (400, range(100))]:
        for number, part in enumerate(pending(files, coverage, size)):
            if number in survivors:
                assert not coverage.overlaps(part.stretches)
                coverage.add(part.stretches)
                assert coverage.overlaps(part.stretches)
                kept += [*part.documents, *part.unread]

    assert coverage.unfinished == 0
    assert sorted(map(repr, kept)) == sorted(map(repr, read_reports([archive])))


def test_a_huge_file_gives_its_first_parts_before_the_rest_is_read(archive):
    class Endless(io.RawIOBase):
        def readinto(self, buffer):
            buffer[:] = (b'{"text": "Leak"}\n' * len(buffer))[: len(buffer)]
            return len(buffer) // 17 * 17

        readable = seekable = lambda self: True

        def seek(self, *_):
            return 0

    (table,) = find_files(archive / "b.jsonl")
    huge = replace(table, size=2**40, open=lambda: io.BufferedReader(Endless()))
    (shard,) = shards([huge], Coverage(1), 1040)

    assert [len(p.documents) for p in islice(read_parts(shard, DEFAULTS, 1040), 3)] == [10] * 3


@pytest.mark.parametrize("whole", [0, 2**20])
def test_a_file_that_its_store_fails_to_give_is_left_to_do(archive, whole, monkeypatch):
    class Down(io.BytesIO):
        def read(self, *_):
            raise OSError(errno.EIO, "Input/output error")

    monkeypatch.setattr(fetching, "_FETCHED_WHOLE", whole)
    files = list(find_files(archive))
    coverage = Coverage(len(files))
    failed, part = pending([files[0], replace(files[1], open=Down), *files[2:]], coverage, 9000)
    coverage.add(part.stretches)

    assert failed.reason == "could not be fetched (Input/output error)"
    assert ([d.id for d in part.documents], part.unread) == (["a.txt", "d.txt"], [])
    assert [len(part.documents) for part in pending(files, coverage, 9000)] == [30]


def test_a_link_to_nothing_is_a_broken_file(tmp_path):
    (tmp_path / "gone.txt").symlink_to("nowhere")

    (part,) = pending(list(find_files(tmp_path)), Coverage(1), 9000)

    assert isinstance(part, Part) and part.unread == list(read_reports([tmp_path]))


def test_a_file_opens_in_a_process_that_is_in_another_directory(archive, tmp_path, monkeypatch):
    monkeypatch.chdir(archive)
    sent = pickle.dumps(next(find_files("a.txt")))
    monkeypatch.chdir(tmp_path)

    assert pickle.loads(sent).text(None) == "The pump tripped."
