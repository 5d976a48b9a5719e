"""One server on real Ray, as on a machine of four CPUs, with models that can be held or broken."""

import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import httpx
import pytest
import ray
from prometheus_client.parser import text_string_to_metric_families
from ray import serve

import faultlens
from faultlens.distributed import cluster
from faultlens.distributed.resources import Nodes
from faultlens.serving.admission import LONG_CHARACTERS, MAX_LONG_REQUESTS, MAX_REQUESTS
from faultlens.serving.guard import MAX_BODY_BYTES
from faultlens.serving.messages import MAX_CHARACTERS
from faultlens.serving.stage import Stage
from faultlens.store.card import CARD
from faultlens.store.folder import Folder
from faultlens.store.registry import Registry

pytestmark = pytest.mark.faults

# Every report holds this, and the last test looks for it.
SECRET = "Zwieback"
REPORT = f"The pump leaked because of corrosion at {SECRET}. The plant stayed at full power."
HELD = f"HOLD at {SECRET}."
INGRESSES = 2


def obedient_stage(signs):
    """Defined in here so that Ray sends the class itself, which no worker could import."""

    class Obedient(Stage):
        def load(self, version):
            model = super().load(version)

            def predict(sentences):
                if any("RAISE" in sentence for sentence in sentences):
                    raise ValueError(sentences)
                if any("HOLD" in sentence for sentence in sentences):
                    (signs / f"held.{os.getpid()}").touch()
                    while (signs / "closed").exists():
                        time.sleep(0.05)
                return model.predict(sentences)

            if version.card.task == "ner":
                note_threads()
            return replace(model, predictor=SimpleNamespace(predict=predict))

    def note_threads():
        from onnxruntime import InferenceSession

        run = InferenceSession.run

        def noted(session, *arguments):
            pool = session.get_session_options().intra_op_num_threads
            (signs / f"thread.{os.getpid()}.{threading.get_ident()}.{pool}").touch()
            return run(session, *arguments)

        InferenceSession.run = noted

    return Obedient


class Server:
    def __init__(self, client, pool, shell, signs):
        self.client, self.pool, self.signs = client, pool, signs
        self.registry = Registry(Folder.at(shell.home))
        self.wait_until = shell.wait_until

    def ask(self, text=REPORT, route="analyze"):
        return self.client.post(f"/v1/{route}", json={"text": text})

    def start(self, *arguments):
        return self.pool.submit(self.ask, *arguments)

    def answering(self):
        return self.ask().raise_for_status().json()["models"]["causal"]

    def count(self, name, **labels):
        text = self.client.get("/metrics").raise_for_status().text
        return sum(
            sample.value
            for family in text_string_to_metric_families(text)
            for sample in family.samples
            if sample.name == f"faultlens_{name}" and labels.items() <= sample.labels.items()
        )

    def replicas(self, deployment):
        """The process ids of those that are running."""
        details = serve.context._get_global_client().get_serve_details()
        replicas = details["applications"]["faultlens"]["deployments"][deployment]["replicas"]
        return {replica["pid"] for replica in replicas if replica["state"] == "RUNNING"}

    def kill(self, deployment):
        killed = self.replicas(deployment)
        for pid in killed:
            os.kill(pid, signal.SIGKILL)
        return killed

    def wait_for_new(self, deployment, old, count=1):
        self.wait_until(lambda: len((now := self.replicas(deployment)) - old) == len(now) >= count)
        self.wait_until(lambda: self.client.get("/healthz").status_code == 200)

    @contextmanager
    def holding(self, route):
        """Gives a request that its model is at work on until the block ends."""
        for sign in self.signs.glob("held.*"):
            sign.unlink()
        (self.signs / "closed").touch()
        try:
            request = self.start(HELD, route)
            self.wait_until(lambda: any(self.signs.glob("held.*")))
            yield request
        finally:
            (self.signs / "closed").unlink()

    @contextmanager
    def load(self, clients=3):
        """Requests for the length of the block, none of which may fail."""
        stop = threading.Event()

        def keep_asking():
            while True:
                self.answering()
                if stop.wait(0.05):
                    return

        running = [self.pool.submit(keep_asking) for _ in range(clients)]
        try:
            yield
        finally:
            stop.set()
        for client in running:
            client.result()


@pytest.fixture(scope="module")
def server(new_shell, tmp_path_factory, small_corpus, tiny_bert, quick_settings):
    shell, signs = new_shell(), tmp_path_factory.mktemp("signs")
    deployment, stage = serve.deployment, obedient_stage(signs)

    def hastened(target, **options):
        scaling = options.get("autoscaling_config")
        if target is Stage:
            target = stage
            scaling.update(metrics_interval_s=1, look_back_period_s=4, downscale_delay_s=5)
        elif scaling:
            scaling.update(min_replicas=INGRESSES, max_replicas=INGRESSES)
        return deployment(target, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAULTLENS_HOME", str(shell.home))
        faultlens.train("bert-crf", small_corpus, encoder=tiny_bert, settings=quick_settings)
        for _ in range(3):
            faultlens.train("keywords", small_corpus)
        # Nothing listens there, so a report that went by way of a proxy would never be answered.
        patch.setenv("http_proxy", f"http://127.0.0.1:{shell.free_port()}")
        patch.setenv("no_proxy", "")
        patch.setattr(cluster, "this_machine", lambda: [Nodes(4, 0)])
        patch.setattr(serve, "deployment", hastened)
        unlimited = httpx.Limits(max_connections=None)
        with (
            faultlens.serve(port=0) as url,
            httpx.Client(base_url=url, timeout=240, limits=unlimited, trust_env=False) as client,
            ThreadPoolExecutor(3 * MAX_REQUESTS) as pool,
        ):
            yield Server(client, pool, shell, signs)


def asks_for_a_retry(response, status):
    return (response.status_code, response.headers.get("Retry-After")) == (status, "1")


def test_any_scrape_gives_the_counts_of_all_ingresses(server):
    def counts():
        return [
            server.count("requests_total", route="/v1/analyze", status="200"),
            server.count("request_seconds_count", route="/v1/analyze"),
            server.count("sentences_total", model="ner:1"),
            server.count("decisions_total", model="causal:1", decision="causal"),
        ]

    for request in [server.start() for _ in range(30)]:
        request.result().raise_for_status()

    server.wait_until(lambda: counts() == [30, 30, 60, 30])
    assert len(server.replicas("ingress")) == INGRESSES
    assert [counts() for _ in range(3)] == [[30, 30, 60, 30]] * 3


def test_promotion_and_rollback_under_load_fail_no_request(server):
    with server.load():
        server.registry.promote("causal:2")
        server.wait_until(lambda: server.answering() == "causal:2")
        server.registry.rollback("causal")
        server.wait_until(lambda: server.answering() == "causal:1")

    server.wait_until(lambda: server.count("decisions_total", model="causal:2"))
    assert server.count("requests_total", status="500") == 0


def test_a_version_that_will_not_load_leaves_the_old_one_serving_even_in_a_new_replica(server):
    server.registry.version("causal", 3).folder.write(CARD, "damaged after it was checked")

    with server.load():
        server.registry._log("causal", "3")
        server.wait_until(lambda: server.count("load_failures_total", model="causal:3"))
    server.wait_for_new("causal", server.kill("causal"))

    assert server.answering() == "causal:1"
    server.registry.rollback("causal")


def test_a_health_check_is_answered_during_a_long_request(server):
    with server.holding("ner") as long:
        server.wait_until(lambda: server.client.get("/healthz").status_code == 200, seconds=25)
        assert not long.done()

    assert long.result().status_code == 200


def test_replicas_scale_out_use_one_thread_each_and_scale_back_in(server):
    def threads():
        """Each thread that has run the graph, by process, with the size of the graph's own pool."""
        noted = [sign.name.split(".")[1:] for sign in server.signs.glob("thread.*")]
        return sorted((int(pid), int(pool)) for pid, _, pool in noted if int(pid) in replicas)

    def both_have_answered():
        requests.append(server.start(REPORT * 50, "ner"))
        return {pid for pid, _ in threads()} == replicas

    with server.holding("ner") as first:
        requests = [first, *(server.start(HELD, "ner") for _ in range(12))]
        server.wait_until(lambda: len(server.replicas("ner")) == 2)
        replicas = server.replicas("ner")
        server.wait_until(both_have_answered)

    assert {request.result().status_code for request in requests} <= {200, 429}
    assert threads() == [(pid, 1) for pid in sorted(replicas)]
    with server.load(clients=1):
        server.wait_until(lambda: len(server.replicas("ner")) == 1)


def test_overload_gets_429_while_probes_and_scrapes_still_get_through(server):
    with server.holding("ner") as first:
        requests = [first, *(server.start(HELD) for _ in range(INGRESSES * MAX_REQUESTS + 5))]
        server.wait_until(lambda: server.count("requests_total", route="/v1/analyze", status="429"))
        server.wait_until(lambda: server.client.get("/healthz").status_code == 200, seconds=25)

    refused = [r.result() for r in requests if r.result().status_code != 200]
    assert 0 < len(refused) <= len(requests) - MAX_REQUESTS
    assert all(asks_for_a_retry(response, 429) for response in refused)
    assert server.ask().status_code == 200


def test_long_requests_cannot_shut_out_a_short_one(server):
    long = HELD + " " * LONG_CHARACTERS

    with server.holding("causal"):
        requests = [server.start(long, "causal") for _ in range(INGRESSES * MAX_LONG_REQUESTS + 1)]
        server.wait_until(lambda: any(request.done() for request in requests))
        assert server.ask(REPORT, "ner").status_code == 200

    assert {request.result().status_code for request in requests} == {200, 429}


def test_bad_and_oversized_requests_harm_no_neighbour(server):
    def send(body):
        kind = {"Content-Type": "application/json"}
        return server.client.post("/v1/analyze", content=body, headers=kind)

    secret = SECRET.encode()
    bodies = [
        (b'{"text": null, "id": "%s"}' % secret, 422),
        (b'{"text": "%s\\ud800"}' % secret, 422),
        (b'{"text": "%s' % secret, 422),
        (b'{"text": "%s"}' % (secret * (MAX_CHARACTERS // 7)), 422),
        (secret * (MAX_BODY_BYTES // 7), 413),
        (iter([secret * (MAX_BODY_BYTES // 7)]), 413),
        (b'{"text": "RAISE at %s."}' % secret, 500),
    ]

    with server.load():
        responses = [send(body) for body, _ in bodies]

    assert [response.status_code for response in responses] == [status for _, status in bodies]
    assert not any(SECRET in response.text for response in responses)


def test_the_longest_report_that_is_allowed_gets_through_every_hop(server):
    sentence = f"{SECRET} 泵漏因为锈。"
    count = MAX_CHARACTERS // len(sentence)

    assert len(server.ask(sentence * count, "causal").json()["sentences"]) == count


def test_a_killed_model_is_replaced_and_its_request_is_answered_or_told_to_retry(server):
    with server.holding("causal") as request:
        killed = server.kill("causal")

    assert request.result().status_code == 200 or asks_for_a_retry(request.result(), 503)
    server.wait_for_new("causal", killed)
    assert server.answering() == "causal:1"


def test_a_killed_ingress_is_replaced_its_callers_are_told_to_retry_and_counts_stay(server):
    before = server.count("sentences_total")

    with server.holding("causal") as request:
        killed = server.kill("ingress")
        assert asks_for_a_retry(request.result(), 503)

    server.wait_for_new("ingress", killed, INGRESSES)
    assert server.answering() == "causal:1"
    assert server.count("sentences_total") >= before > 0


def test_a_killed_ledger_fails_no_report_and_is_replaced(server):
    with server.load(clients=1):
        server.wait_for_new("ledger", server.kill("ledger"))
        server.wait_until(lambda: "sentences_total{" in server.client.get("/metrics").text)

    assert server.count("sentences_total") > 0


def test_no_report_text_is_in_any_log_metric_or_error_even_when_a_model_raises(server):
    session = Path(ray._private.worker._global_node.get_session_dir_path())

    def written():
        return b"".join(file.read_bytes() for file in session.rglob("*") if file.is_file())

    failed = server.ask(f"RAISE at {SECRET}.")
    kind = {"Content-Type": "application/octet-stream"}
    server.client.post(f"/page/file?name={SECRET}.pdf", content=f"%PDF-{REPORT}", headers=kind)
    server.client.get(f"/{SECRET}")

    server.wait_until(lambda: b"ner:1 raised ValueError" in written())
    assert failed.status_code == 500
    assert SECRET not in failed.text + server.client.get("/metrics").text
    assert written().count(SECRET.encode()) == 0
