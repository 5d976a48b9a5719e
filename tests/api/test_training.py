import json

import pytest

import faultlens
from faultlens import FaultlensError


@pytest.fixture
def files(small_corpus, tmp_path):
    """Two halves of the corpus, and the first again with every label wrong."""
    records = [json.loads(line) for line in small_corpus.read_text().splitlines()]
    wrong = [{**record, "label": str(1 - int(record["label"]))} for record in records[:72]]
    parts = {"first": records[:72], "second": records[72:], "wrong": wrong}
    for name, part in parts.items():
        (tmp_path / f"{name}.jsonl").write_text("\n".join(map(json.dumps, part)))
    return [tmp_path / f"{name}.jsonl" for name in parts]


def test_the_first_version_goes_live_and_a_later_one_waits(small_corpus):
    outcomes = [faultlens.train("logreg", small_corpus).best for _ in range(2)]

    assert [(best.ref, best.live) for best in outcomes] == [("causal:1", True), ("causal:2", False)]


def test_promote_takes_a_better_version_and_leaves_a_worse_one(files):
    first, second, wrong = files
    faultlens.train("logreg", wrong, dev=second)

    assert faultlens.train("logreg", first, dev=second, promote=True).best.live
    assert not faultlens.train("logreg", wrong, dev=second, promote=True).best.live
    assert faultlens.show("causal").ref == "causal:2"


def test_promote_does_not_judge_on_reports_that_the_live_version_trained_on(files):
    first, second, wrong = files
    faultlens.train("logreg", wrong, dev=second)

    assert not faultlens.train("logreg", second, dev=first, promote=True).best.live


def test_resuming_a_finished_run_registers_nothing_new(small_corpus):
    first = faultlens.train("logreg", small_corpus)

    assert faultlens.train("logreg", small_corpus, resume=True) == first
    assert len(faultlens.list_models()) == 1


def test_a_run_that_diverges_says_so_and_registers_nothing(small_corpus, tiny_bert):
    with pytest.raises(FaultlensError, match="diverged"):
        faultlens.train("bert", small_corpus, encoder=tiny_bert, settings={"head_lr": 1e30})
    assert faultlens.list_models() == []


def test_naming_the_train_split_takes_its_dev_split_for_selection(small_corpus):
    faultlens.train("logreg", small_corpus)
    faultlens.train("logreg", f"{small_corpus}:train")

    assert len({entry.card.data.fingerprint for entry in faultlens.list_models()}) == 1
