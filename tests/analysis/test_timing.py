from types import SimpleNamespace

import pytest

from faultlens.analysis import timing
from faultlens.core.document import CAUSAL, NOT_CAUSAL, Document

RECORDS = [Document(str(n), "It broke.", label=[CAUSAL, NOT_CAUSAL][n % 2]) for n in range(450)]


@pytest.mark.parametrize("seconds", [0, 100_000])
def test_a_machine_that_slows_down_leaves_the_ratio_alone(monkeypatch, seconds):
    clock = SimpleNamespace(now=0.0)
    monkeypatch.setattr(timing, "time", SimpleNamespace(perf_counter=lambda: clock.now))

    def predictor(cost, probability):
        def predict(sentences):
            for _ in sentences:
                clock.now += cost * (1 + clock.now / 100_000)
            return [probability] * len(sentences)

        return SimpleNamespace(predict=predict)

    slow, fast = timing.in_turns([predictor(5, 1.0), predictor(1, 0.0)], "causal", RECORDS, seconds)

    assert slow.seconds / fast.seconds == pytest.approx(5, rel=0.02)
    assert (slow.f1, fast.f1) == pytest.approx((2 / 3, 0))
    assert clock.now >= seconds
