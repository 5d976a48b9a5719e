from pathlib import Path

import pytest
import yaml
from fastapi.testclient import TestClient
from ray.serve.schema import ServeDeploySchema

from faultlens.analysis.stages import conclude, outline
from faultlens.serving import failures
from faultlens.serving.guard import MAX_BODY_BYTES, digest
from faultlens.serving.messages import MAX_CHARACTERS
from faultlens.serving.meter import Meter
from faultlens.serving.proxy import HOOK
from faultlens.serving.routes import make_api
from faultlens.store.folder import home

JSON = {"Content-Type": "application/json"}


class Splitter:
    """A pipeline with no models."""

    tasks = ()
    meter = Meter()

    async def analyze(self, documents):
        return [conclude(document, outline(document), {}) for document in documents]

    async def stamps(self):
        return {}


def client(key=None, caller="127.0.0.1", host="localhost:8000"):
    api = make_api(Splitter(), key and digest(key), home())
    return TestClient(api, base_url=f"http://{host}", client=(caller, 1))


@pytest.mark.parametrize(
    ("options", "headers", "status"),
    [
        ({}, {}, 200),
        ({"caller": "::ffff:127.0.0.1"}, {"Host": "[::1]:8000"}, 200),
        ({}, {"Origin": "http://localhost:8000"}, 200),
        ({}, {"Origin": "http://localhost:9999"}, 403),
        ({}, {"Origin": "null"}, 403),
        ({"host": "rebound.test"}, {}, 403),
        ({"caller": "192.0.2.7"}, {}, 403),
        ({"key": "s3cret"}, {}, 401),
        ({"key": "s3cret"}, {"Authorization": "Bearer guess"}, 401),
        ({"key": "k", "caller": "192.0.2.7", "host": "a.test"}, {"Authorization": "Bearer k"}, 200),
    ],
)
def test_only_this_machine_or_the_key_gets_in(options, headers, status):
    response = client(**options).post("/v1/analyze", json={"text": "Hi."}, headers=headers)

    assert response.status_code == status


def test_the_page_needs_no_key_but_all_that_it_calls_does():
    remote = client(key="s3cret", caller="192.0.2.7", host="a.test")
    page = remote.get("/")

    assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert "unsafe" not in page.headers["Content-Security-Policy"]
    assert remote.get("/static/main.js").status_code == 200
    for path in ("text", "file?name=a", "answered", "recall"):
        assert remote.post(f"/page/{path}").status_code == 401
    assert remote.put("/page/answer").status_code == 401
    assert client(host="rebound.test").get("/").status_code == 403


def test_the_route_of_a_model_that_is_not_served_says_so():
    response = client().post("/v1/ner", json={"text": "Hi."})

    assert (response.status_code, "--ner" in response.text) == (404, True)


def test_probes_need_no_key_but_metrics_do():
    assert client(key="s3cret", caller="192.0.2.7").get("/healthz").status_code == 200
    assert client(key="s3cret").get("/metrics").status_code == 401
    assert client(caller="192.0.2.7").get("/metrics").status_code == 403


def test_an_error_is_logged_by_its_place_and_never_by_its_message(monkeypatch):
    logged = []

    async def fail(_, documents):
        raise KeyError(documents[0].text)

    monkeypatch.setattr(Splitter, "analyze", fail)
    monkeypatch.setattr(failures._log, "error", lambda form, *values: logged.append(form % values))
    response = client().post("/v1/analyze", json={"text": "confidential"})

    assert response.status_code == 500
    assert "KeyError" in logged[0]
    assert "in fail" in logged[0]
    assert "confidential" not in response.text + logged[0]


@pytest.mark.parametrize(
    "body",
    [
        b'{"text": ["confidential"]}',
        b'{"txt": "confidential"}',
        b'{"text": "confidential\\ud800"}',
        b'{"text": "confidential',
        b'{"text": "confidential\xff"}',
        b'{"text": "confidential", "\\ud800": 1}',
        b"[" * 100_000,
        b'{"text": "%s"}' % (b"confidential" * (MAX_CHARACTERS // 10)),
    ],
    ids=range(8),
)
def test_a_bad_request_is_refused_without_repeating_the_report(body):
    response = client().post("/v1/analyze", content=body, headers=JSON)

    assert response.status_code in (400, 422)
    assert "confidential" not in response.text


def test_an_oversized_body_is_refused_even_when_its_length_is_not_declared():
    body = b" " * (MAX_BODY_BYTES + 1)

    assert client().post("/v1/analyze", content=body, headers=JSON).status_code == 413
    assert client().post("/v1/analyze", content=iter([body]), headers=JSON).status_code == 413


def test_a_batch_keeps_its_order_and_numbers_reports_that_have_no_id():
    documents = [{"id": 7, "text": "One. Two."}, {"text": ""}, {"id": 7, "text": "Three."}]
    results = client().post("/v1/analyze/batch", json={"documents": documents}).json()["results"]

    assert [(r["id"], len(r["sentences"])) for r in results] == [("7", 2), ("2", 0), ("7", 1)]


@pytest.mark.parametrize("file", sorted(Path(__file__).parents[2].glob("serve_apps/*.yaml")))
def test_the_shipped_serve_files_are_valid(file):
    config = ServeDeploySchema(**yaml.safe_load(file.read_text()))

    assert [app.import_path for app in config.applications] == ["faultlens.serving.app:build"]
    assert config.controller_options.runtime_env["env_vars"] == HOOK
