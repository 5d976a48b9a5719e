import asyncio

from prometheus_client.parser import text_string_to_metric_families

import faultlens
from faultlens.serving.ledger import Ledger
from faultlens.serving.meter import Meter


def samples(text, name):
    found = (s for family in text_string_to_metric_families(text) for s in family.samples)
    return {tuple(v for _, v in sorted(s.labels.items())): s.value for s in found if s.name == name}


def test_requests_are_counted_by_route_and_status_with_no_label_from_the_caller(http, pipeline):
    pipeline.meter.take()
    http.post("/v1/analyze", json={"text": "Rust."})
    http.post("/v1/analyze", json={})
    http.post("/page/text", json={"text": "Rust."}, headers={"Origin": "null"})
    http.get("/confidential")
    http.request("CONFIDENTIAL", "/v1/ner?confidential")

    text = http.get("/metrics").text

    assert samples(text, "faultlens_requests_total") == {
        ("/v1/analyze", "200"): 1,
        ("/v1/analyze", "422"): 1,
        ("/page/text", "403"): 1,
        ("other", "404"): 1,
        ("/v1/ner", "405"): 1,
    }
    assert samples(text, "faultlens_request_seconds_count") == {("/v1/analyze",): 1}
    assert "confidential" not in text.lower()


def test_the_ledger_adds_up_what_each_replica_reports_once():
    faultlens.train("keywords")
    analysis = faultlens.load()("The pump failed because of rust. All is well. It is Monday.")
    ledger = Ledger()

    for meter in (Meter(), Meter()):
        meter.analyses([analysis])
        asyncio.run(ledger.add(meter.take()))
        assert meter.take() is None

    text = asyncio.run(ledger.exposition()).decode()
    assert samples(text, "faultlens_sentences_total") == {("causal:1", "causal"): 6}
    assert samples(text, "faultlens_decisions_total") == {
        ("causal", "causal:1"): 2,
        ("not_causal", "causal:1"): 4,
    }
