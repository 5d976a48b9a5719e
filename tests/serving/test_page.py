import tempfile
import zipfile
from io import BytesIO

import pytest

from faultlens.core.results import Analysis
from faultlens.serving.guard import MAX_BODY_BYTES, MAX_UPLOAD_BYTES
from faultlens.serving.messages import EXAMPLE, MAX_CHARACTERS, MAX_REPORTS
from faultlens.serving.uploads import MAX_UNPACKED_BYTES
from faultlens.store.folder import home

BYTES = {"Content-Type": "application/octet-stream"}


def upload(http, name, content, headers=BYTES, **options):
    return http.post(
        "/page/file", params={"name": name, **options}, content=content, headers=headers
    )


def zipped(content, compression=zipfile.ZIP_DEFLATED):
    archive = BytesIO()
    with zipfile.ZipFile(archive, "w", compression, compresslevel=1) as inside:
        inside.writestr("a.txt", EXAMPLE)
        inside.writestr(".hidden", content)
    return archive.getvalue()


def test_a_large_upload_is_read_without_touching_the_disk(http, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "absent"))

    found = upload(http, "../r.zip", zipped(bytes(MAX_BODY_BYTES), zipfile.ZIP_STORED)).json()

    assert [report["sentences"][0]["text"] for report in found["reports"]] == [EXAMPLE]
    assert home().names() == []


@pytest.mark.parametrize(
    ("name", "make"),
    [
        ("a.pdf", lambda: iter([bytes(MAX_UPLOAD_BYTES + 1)])),
        ("a.zip", lambda: zipped(bytes(MAX_UNPACKED_BYTES))),
        ("a.csv", lambda: b"id,text\n" + b"1,Rust.\n" * (MAX_REPORTS + 1)),
        ("a.txt", lambda: b"Rust.\n" * (MAX_CHARACTERS // 5)),
    ],
)
def test_an_upload_past_a_limit_is_refused_whole(http, name, make):
    assert upload(http, name, make()).status_code == 413


@pytest.mark.parametrize("content", [b"", b"PK\x03\x04 cut short", b"%PDF-", bytes(range(256))])
def test_a_file_that_cannot_be_read_is_named(http, content):
    found = upload(http, "odd.bin", content).json()

    assert (found["reports"], found["unread"][0][:8]) == ([], "odd.bin:")


def test_a_tables_text_columns_can_be_named(http):
    table = b"Unit,Description,Root Cause\n2,The pump tripped.,Due to rust\n"

    (report,) = upload(http, "a.csv", table, columns="Description,Root Cause").json()["reports"]

    assert [sentence["flagged"] for sentence in report["sentences"]] == [False, True]


def test_no_form_and_no_other_site_can_send_a_file_or_an_answer(http):
    verdict = {"report": "a", "text": "Rust.", "causal": True}
    foreign = {"Origin": "http://example.test"}

    assert upload(http, "a.txt", b"Rust.", {"Content-Type": "text/plain"}).status_code == 415
    assert upload(http, "a.txt", b"Rust.", BYTES | foreign).status_code == 403
    assert http.put("/page/answer", json=verdict, headers=foreign).status_code == 403
    assert home().names() == []


@pytest.mark.parametrize(
    "fields",
    ['"text": "Rust."', '"text": " ", "causal": true', '"text": "\\ud800", "causal": true'],
)
def test_only_a_whole_answer_is_stored(http, fields):
    body, kind = f'{{"report": "a", {fields}}}', {"Content-Type": "application/json"}

    assert http.put("/page/answer", content=body, headers=kind).status_code == 422
    assert home().names() == []


@pytest.mark.parametrize("route", ["/v1/analyze", "/v1/ner", "/v1/causal"])
def test_each_route_runs_its_own_models_and_answers_as_its_example_shows(http, route):
    def outline(analysis):
        (sentence,) = analysis.sentences
        causes = [str(record) for record in sentence.causes]
        entities = sentence.entities and [(e.start, e.text) for e in sentence.entities]
        return analysis.models, entities, sentence.flagged, causes

    described = http.get("/openapi.json").json()["paths"][route]["post"]["responses"]["200"]
    example = Analysis(**described["content"]["application/json"]["example"])
    answer = Analysis(**http.post(route, json={"text": example.text}).json())

    assert outline(answer) == outline(example)
