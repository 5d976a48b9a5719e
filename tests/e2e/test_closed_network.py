"""An exported model and an encoder's folder are all that a machine with no network needs."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import faultlens

pytestmark = pytest.mark.faults

SENTENCE = "The pump leaked because of corrosion at unit 3."


@pytest.fixture
def outside():
    """Stands for the hub and for any proxy. It answers nothing, and keeps what it was asked."""

    class Recorder(BaseHTTPRequestHandler):
        def handle(self):
            server.asked.append(self.rfile.readline())

    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        server.asked, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def closed(new_shell, outside, tmp_path):
    """A new user, who has no cache and has not told any library to stay offline."""
    (tmp_path / "user").mkdir()
    proxies = {"http_proxy": outside.url, "https_proxy": outside.url, "no_proxy": "127.0.0.1"}
    unset = ["HF_HUB_OFFLINE", "HF_HOME", "HF_HUB_CACHE", "XDG_CACHE_HOME", "FAULTLENS_MIRROR"]
    return new_shell(
        HOME=str(tmp_path / "user"),
        HF_ENDPOINT=outside.url,
        **proxies,
        **{name.upper(): value for name, value in proxies.items()},
        **dict.fromkeys(unset),
    )


def test_a_kit_is_imported_used_and_tuned_from_with_nothing_asked_of_the_outside(
    closed, outside, tiny, small_corpus, tiny_bert, quick_settings, tmp_path
):
    first = shutil.copytree(tiny_bert, tmp_path / "encoder")
    faultlens.train("bert-crf", small_corpus, encoder=first, settings=quick_settings)
    exported = faultlens.export_model("ner", tmp_path / "ner.zip")
    encoder = first.rename(tmp_path / "carried")
    (tmp_path / "report.txt").write_text(SENTENCE)

    closed.run("faultlens", "models", "import", exported)
    closed.run("faultlens", "tune", "causal", *tiny, "--encoder", encoder, "--trials", 2)
    (sentence,) = json.loads(closed.run("faultlens", "analyze", tmp_path / "report.txt")[0])[
        "sentences"
    ]

    assert [entity["text"] for entity in sentence["entities"]] == ["pump", "leaked", "corrosion"]
    assert sentence["causal"]["decision"] == "causal"
    assert outside.asked == []


def test_an_encoder_that_was_not_carried_is_asked_of_the_mirror_and_refused(
    closed, outside, small_corpus
):
    command = ["train", "bert", "--data", small_corpus, "--encoder", "plant/encoder"]
    _, stderr = closed.run("faultlens", *command, status=2)

    assert "or a folder holding one" in stderr
    assert {b"plant/encoder" in request for request in outside.asked} == {True}
