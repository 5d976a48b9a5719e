import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import faultlens
from faultlens.distributed.cluster import environment

REPORT = (
    "The pump leaked because of corrosion at unit 3. 😀 "
    "The plant stayed at full power at unit 3.\n\n"
    "Operators inspected the diesel generator and the valve during the night shift at unit 3."
)


@pytest.fixture(scope="module")
def served(new_shell, small_corpus, tiny_bert, quick_settings):
    shell = new_shell()
    with environment(shell.variables):
        for preset in ("bert-crf", "bert"):
            faultlens.train(preset, small_corpus, encoder=tiny_bert, settings=quick_settings)
        faultlens.train("keywords", small_corpus)
    port = shell.free_port()
    with shell.serving(port, "faultlens", "serve", "--port", port) as client:
        yield shell, client


def approximately(value):
    """Scores are rounded to four places, and a batch can tip the last one."""
    if isinstance(value, dict):
        return {key: approximately(item) for key, item in value.items()}
    if isinstance(value, list):
        return [approximately(item) for item in value]
    return pytest.approx(value, abs=2e-4) if isinstance(value, float) else value


def test_http_the_command_line_and_python_give_the_same_answer(served, tmp_path):
    shell, client = served
    file = tmp_path / "r1.txt"
    file.write_text(REPORT, encoding="utf-8")

    from_cli = json.loads(shell.run("faultlens", "analyze", file)[0])
    name = from_cli["id"]
    over_http = client.post("/v1/analyze", json={"id": name, "text": REPORT}).json()
    with environment(shell.variables):
        in_python = faultlens.load()(REPORT, id=name).model_dump()

    assert from_cli.pop("source") == str(file)
    assert over_http == approximately(from_cli) == in_python
    first, _, last = over_http["sentences"]
    assert [(e["text"], e["label"]) for e in first["entities"]] == [
        ("pump", "Component"),
        ("leaked", "Failure"),
        ("corrosion", "Cause"),
    ]
    assert [s["causal"]["decision"] for s in (first, last)] == ["causal", "not_causal"]
    assert [REPORT[e["start"] : e["end"]] for e in last["entities"]] == [
        "diesel generator",
        "valve",
    ]


def test_requests_that_share_batches_get_the_answers_they_get_alone(served):
    _, client = served
    texts = [REPORT[: 10 * size] for size in range(15)] + [REPORT * 200, None, "\ud800"]

    def ask(text):
        headers = {"Content-Type": "application/json"}
        return client.post("/v1/analyze", content=json.dumps({"text": text}), headers=headers)

    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(ask, texts))

    assert [response.status_code for response in together] == [200] * 16 + [422] * 2
    alone = [ask(text).json() for text in texts[:16]]
    assert [response.json() for response in together[:16]] == approximately(alone)
    documents = [{"id": "1", "text": text} for text in texts[:16]]
    batch = client.post("/v1/analyze/batch", json={"documents": documents}).json()
    assert batch["results"] == approximately(alone)


def test_the_server_follows_promotion_and_rollback_with_no_failed_request(served):
    shell, client = served

    def answering():
        response = client.post("/v1/analyze", json={"text": REPORT}).raise_for_status()
        return response.json()["models"]["causal"]

    shell.run("faultlens", "models", "promote", "causal:2")
    shell.wait_until(lambda: answering() == "causal:2")
    assert client.get("/v1/models").json() == {"ner": "ner:1", "causal": "causal:2"}
    shell.run("faultlens", "models", "rollback", "causal")
    shell.wait_until(lambda: answering() == "causal:1")


def test_the_page_reads_a_file_and_its_answer_becomes_training_data(served):
    shell, client = served
    kind = {"Content-Type": "application/octet-stream"}

    assert "<title>faultlens</title>" in client.get("/").text
    (report,) = client.post("/page/file?name=r.txt", content=REPORT, headers=kind).json()["reports"]
    verdict = {"report": report["group"], "text": report["sentences"][0]["text"], "causal": True}
    client.put("/page/answer", json=verdict).raise_for_status()

    record = json.loads(shell.run("faultlens", "data", "convert", "reviews")[0])
    assert (record["group"], record["text"], record["label"]) == ("r.txt", verdict["text"], "1")
    alone = client.post("/v1/ner", json={"text": REPORT}).json()
    assert alone["models"] == {"ner": "ner:1", "causal": None}


def test_another_sites_page_is_refused(served):
    _, client = served

    assert client.get("/v1/models", headers={"Host": "example.test"}).status_code == 403
    assert client.get("/v1/models", headers={"Origin": "http://example.test"}).status_code == 403
