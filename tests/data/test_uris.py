import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from pyarrow import fs

from faultlens.core.errors import FaultlensError
from faultlens.data.uris import open_uri


def test_a_local_path_is_made_absolute(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    assert open_uri("./my runs")[1] == open_uri("~/my runs")[1] == str(tmp_path / "my runs")


def test_an_unknown_scheme_is_explained():
    with pytest.raises(FaultlensError, match="s3://"):
        open_uri("nope://a/b")


def test_s3_goes_to_the_endpoint_with_the_region_and_key_in_the_environment(monkeypatch):
    asked = []

    class Store(BaseHTTPRequestHandler):
        def do_HEAD(self):
            asked.append((self.path, self.headers["Authorization"]))
            self.send_response(200)
            self.send_header("Content-Length", "3")
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Store) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name in [name for name in os.environ if name.startswith("AWS_")]:
            monkeypatch.delenv(name)
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("AWS_REGION", "plant-1")
        monkeypatch.setenv("AWS_ACCESS_KEY_ID", "key")
        monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "secret")
        filesystem, path = open_uri("s3://bucket/a.csv")
        assert filesystem.get_file_info(path).type == fs.FileType.File
        server.shutdown()
    ((path, signature),) = asked
    assert path == "/bucket/a.csv" and "Credential=key/" in signature and "/plant-1/" in signature
