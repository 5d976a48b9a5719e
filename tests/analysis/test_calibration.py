import json
import random
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import faultlens
from faultlens.analysis.calibration import calibrate, set_aside
from faultlens.core.document import Document
from faultlens.data.datasets import load_dataset
from faultlens.data.splits import group_key
from faultlens.store.card import trained_groups
from faultlens.store.folder import Folder

# Each text is its own probability, in millionths.
READS_THE_NUMBER = SimpleNamespace(predict=lambda texts: [int(text) / 1e6 for text in texts])


def records(chances, label="1"):
    return [Document("1", str(int(chance * 1e6)), label=label) for chance in chances]


@pytest.fixture(scope="module")
def noisy(tmp_path_factory):
    """Reports in which a cue makes a cause likely, and some causes have none."""
    chance, lines = random.Random(0), []
    for number in range(2400):
        causal = number % 2
        cue = chance.choices(["because of", "after", "near"], [(1, 2, 17), (15, 4, 1)][causal])[0]
        text = f"The {chance.choice(['pump', 'valve', 'fan'])} stopped {cue} job {number}."
        lines.append(json.dumps({"text": text, "label": causal, "group": f"g{number // 4}x"}))
    file = tmp_path_factory.mktemp("noisy") / "noisy.jsonl"
    file.write_text("\n".join(lines))
    return file


@pytest.mark.parametrize("causes", [40, 200])
def test_the_target_is_met_on_average_and_the_interval_covers_the_truth(causes):
    """With uniform probabilities, the true recall is one less the threshold."""
    draws = np.random.default_rng(0).random((300, causes))
    bands = [calibrate(READS_THE_NUMBER, records(draw), 0.97) for draw in draws]
    truths = np.array([1 - band.threshold for band in bands])
    low, high = bands[0].interval

    assert 0.97 <= bands[0].recall == pytest.approx(truths.mean(), abs=0.004)
    assert np.mean((low <= truths) & (truths <= high)) == pytest.approx(0.95, abs=0.04)


def test_misses_that_share_a_report_widen_the_interval():
    apart = records(np.linspace(0.001, 0.999, 300))
    together = [replace(record, group=f"r{n // 8}x") for n, record in enumerate(apart)]
    narrow, wide = (calibrate(READS_THE_NUMBER, each, 0.97) for each in (apart, together))

    assert narrow.threshold == wide.threshold
    assert wide.interval[0] < narrow.interval[0] < narrow.interval[1] < wide.interval[1]


def test_a_model_that_already_meets_the_target_gets_an_empty_band():
    band = calibrate(READS_THE_NUMBER, records([0.9] * 100) + records([0.1] * 300, "0"), 0.97)
    assert (band.threshold, band.flagged) == (0.5, 0.25)


def test_calibration_reports_are_neither_trained_nor_chosen_on(noisy):
    entry = faultlens.show(faultlens.train("logreg", noisy).best.ref)
    dataset, unseen = set_aside(load_dataset(noisy, "causal"), 0.97)
    used = trained_groups(Folder.at(entry.folder)) | set(map(group_key, dataset.dev))

    assert entry.card.review.records == len(unseen)
    assert not used & set(map(group_key, unseen))


def test_answers_from_the_review_queue_are_never_calibrated_on(noisy):
    dataset = load_dataset(noisy, "causal")
    reviewed = replace(dataset, train=tuple(replace(d, source="reviews") for d in dataset.train))
    assert set_aside(reviewed, 0.97) == (reviewed, [])


def test_a_doubtful_sentence_goes_to_review_and_a_lower_target_flags_less(noisy):
    for name, recall in (("high", 0.97), ("low", 0.6)):
        faultlens.train("logreg", noisy, name=name, recall=recall)
    text = "The pump stopped because of rain. The pump stopped near job 7."
    high, low = (faultlens.evaluate(name, noisy).with_review for name in ("high", "low"))

    assert [s.causal.decision for s in faultlens.load("high")(text).sentences] == [
        "causal",
        "review",
    ]
    assert faultlens.load("low")(text).sentences[1].causal.decision == "not_causal"
    assert (high.recall > low.recall, high.flagged > low.flagged) == (True, True)


def test_too_little_data_is_all_trained_on_and_the_card_says_so(small_corpus, small_datasets):
    card = faultlens.show(faultlens.train("logreg", small_corpus).best.ref).card
    assert card.data.train_records == len(small_datasets["causal"].train)
    assert "too little" in card.miss_rate


@pytest.mark.parametrize("recall", [97, 1, -0.1, float("nan")])
def test_an_impossible_target_is_refused(small_corpus, recall):
    with pytest.raises(faultlens.FaultlensError, match="--recall"):
        faultlens.train("logreg", small_corpus, recall=recall)
