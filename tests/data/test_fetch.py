import hashlib
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from faultlens.core.errors import FaultlensError
from faultlens.data import fetch
from faultlens.data.corpora import CORPORA, Corpus
from faultlens.data.datasets import load_dataset, load_labelled

CONTENT = "group,text,label\n" + "".join(f"{n // 2},Pump {n}.,{n % 2}\n" for n in range(1000))


@pytest.fixture(autouse=True)
def mirror(write, tmp_path, monkeypatch):
    files = {"data/toy.csv": hashlib.sha256(CONTENT.encode()).hexdigest()}
    monkeypatch.setitem(CORPORA, "toy", Corpus("Us", "MIT", "us/toy", "abc", files))
    monkeypatch.setenv("FAULTLENS_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("FAULTLENS_MIRROR", str(tmp_path / "mirror"))
    return write("mirror/toy/toy.csv", CONTENT)


@pytest.fixture
def server(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_corpus_is_fetched_once(mirror):
    (path,) = fetch.fetch_corpus("toy")
    mirror.unlink()
    assert fetch.fetch_corpus("toy") == [path]


def test_a_damaged_copy_is_fetched_again():
    fetch.fetch_corpus("toy")[0].write_text("cut")
    assert fetch.fetch_corpus("toy")[0].read_text() == CONTENT


def test_a_file_with_the_wrong_hash_is_refused_and_not_kept(mirror, tmp_path):
    mirror.write_text("other")
    with pytest.raises(FaultlensError, match="SHA-256"):
        fetch.fetch_corpus("toy")
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_mirror_can_be_a_url(server, monkeypatch):
    monkeypatch.setenv("FAULTLENS_MIRROR", f"{server}/mirror/")
    assert fetch.fetch_corpus("toy")[0].read_text() == CONTENT


def test_with_no_mirror_the_pinned_commit_is_fetched(server, write, monkeypatch):
    monkeypatch.delenv("FAULTLENS_MIRROR")
    monkeypatch.setattr(fetch, "UPSTREAM", server)
    with pytest.raises(FaultlensError, match=r"404.*FAULTLENS_MIRROR"):
        fetch.fetch_corpus("toy")
    write("us/toy/abc/data/toy.csv", CONTENT)
    assert fetch.fetch_corpus("toy")[0].read_text() == CONTENT


def test_a_corpus_with_no_official_split_keeps_a_fifth_of_its_reports_for_test():
    train, dev, test = (load_labelled(f"toy:{s}", "causal") for s in ("train", "dev", "test"))
    assert [len(split) / 1000 for split in (train, dev, test)] == pytest.approx(
        [0.7, 0.1, 0.2], abs=0.04
    )
    assert sum(len({d.group for d in split}) for split in (train, dev, test)) == 500
    dataset = load_dataset("toy", "causal")
    assert (list(dataset.train), list(dataset.dev)) == (train, dev)
