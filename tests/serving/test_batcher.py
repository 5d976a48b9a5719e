import asyncio
from threading import Event

import pytest

from faultlens.core.results import Sentence
from faultlens.serving import batcher
from faultlens.serving.batcher import Batcher


@pytest.fixture
def run(monkeypatch):
    """Gives the batches and the outcomes of requests that all arrive while the model is busy."""
    batches, busy, free = [], Event(), Event()

    def annotate(model, sentences):
        if model == "busy":
            busy.set()
            free.wait()
            return
        batches.append((model, " ".join(sentence.text for sentence in sentences)))
        if "bad" in batches[-1][1]:
            raise ValueError

    async def submit(requests, abandoned):
        own = Batcher(characters=8)

        def start(model, words):
            sentences = [Sentence(start=0, end=len(w), text=w) for w in words.split()]
            return asyncio.create_task(own.annotate(model, sentences))

        first = start("busy", "x")
        await asyncio.to_thread(busy.wait)
        tasks = [start(*request) for request in requests]
        await asyncio.sleep(0)
        for index in abandoned:
            tasks[index].cancel()
            await asyncio.wait([tasks[index]])
        free.set()
        await first
        return batches, await asyncio.gather(*tasks, return_exceptions=True)

    monkeypatch.setattr(batcher, "annotate", annotate)
    return lambda *requests, abandoned=(): asyncio.run(submit(requests, abandoned))


def test_requests_share_a_batch_in_their_order_up_to_its_size(run):
    batches, _ = run((1, "aaa"), (1, ""), (1, "bbb"), (1, "cccccccccccc"), (1, "d"))

    assert batches == [(1, "aaa bbb"), (1, "cccccccccccc"), (1, "d")]


def test_a_short_request_does_not_wait_for_all_of_a_long_one(run):
    batches, _ = run((1, "aaaaaaaa bbbbbbbb cccccccc"), (1, "d"))

    assert [words for _, words in batches] == ["aaaaaaaa", "d", "bbbbbbbb", "cccccccc"]


def test_each_request_is_answered_by_the_version_that_it_began_with(run):
    assert run((1, "a"), (2, "b"))[0] == [(1, "a"), (2, "b")]


def test_a_request_that_breaks_the_model_fails_alone(run):
    _, outcomes = run((1, "a"), (1, "bad"), (1, "c"))

    assert [type(outcome) for outcome in outcomes] == [type(None), ValueError, type(None)]


def test_no_work_is_done_for_a_caller_who_has_gone(run):
    assert run((1, "a"), (1, "b"), abandoned=[0])[0] == [(1, "b")]
