import json

import pytest

from faultlens.core.errors import FaultlensError
from faultlens.data.datasets import load_dataset, load_labelled
from faultlens.data.options import ReadOptions


def table(labels=("0", "1"), reports=range(60)):
    rows = (f"{n},Pump {n} is {at}.,{label}\n" for n in reports for at, label in enumerate(labels))
    return "report_id,text,label\n" + "".join(rows)


def groups(documents):
    return {int(document.group) for document in documents}


@pytest.mark.parametrize(
    "labels",
    [
        ("no", "YES"),
        ("Non-causal", "causal"),
        ("not causal", "Causal"),
        ("FALSE", "TRUE"),
        ("否", "是"),
        ("0.0", "１"),
    ],
)
def test_common_spellings_of_the_classes_give_the_same_dataset(write, labels):
    clean = load_dataset(write("clean.csv", table()), "causal")
    assert (
        load_dataset(write("other.csv", table(labels)), "causal").fingerprint == clean.fingerprint
    )


def test_the_causal_class_is_asked_for_not_guessed(write):
    path = write("data.csv", table("AB"))
    with pytest.raises(FaultlensError, match=r"data\.csv:2: .*--read causal=A"):
        load_dataset(path, "causal")
    documents = load_labelled(path, "causal", ReadOptions(causal="a"))
    assert [document.label for document in documents[:2]] == ["1", "0"]
    with pytest.raises(FaultlensError, match="no record has that label"):
        load_dataset(path, "causal", options=ReadOptions(causal="C"))


@pytest.mark.parametrize(
    ("content", "task", "reason"),
    [
        (table("1"), "causal", "only one class"),
        (table(), "ner", "no record has entities"),
        ([{"text": f"Pump {n}", "entities": []} for n in range(40)], "ner", "has no entities"),
        (table(reports=[1]), "causal", "too little to split"),
    ],
    ids=["one class", "other task", "no entities", "too little"],
)
def test_data_that_cannot_train_a_model_is_refused(write, content, task, reason):
    with pytest.raises(FaultlensError, match=reason):
        load_dataset(write("data", content), task)


def test_unlabelled_records_are_left_out_and_counted(write):
    warnings = []
    dataset = load_dataset(write("data.csv", table(("0", "1", ""))), "causal", warn=warnings.append)
    assert len(dataset.train + dataset.dev) == 120
    assert [warning[:13] for warning in warnings] == ["Left out (60)"]


def test_training_warns_of_contradictions_and_of_text_shared_with_dev(write):
    train = write("a.csv", table() + "0,Pump 0 is 0.,1\n")
    load_dataset(train, "causal", write("b.csv", table(reports=[5])), warn=(said := []).append)
    assert any("with other labels" in warning and "a.csv:122" in warning for warning in said)
    assert any("earlier split" in warning and "b.csv:2" in warning for warning in said)
    assert not any("Pump" in warning for warning in said)


def test_a_folders_test_file_is_scored_on_and_never_trained_on(write):
    folder = write("数据 1/train.csv", table()).parent
    write("数据 1/test.csv", table(reports=range(60, 70)))
    dataset = load_dataset(folder, "causal")
    assert groups(dataset.train + dataset.dev) == set(range(60))
    assert groups(load_labelled(folder, "causal")) == set(range(60, 70))
    assert load_labelled(f"{folder}:dev", "causal") == list(dataset.dev)
    assert len(load_labelled(f"{folder}:all", "causal")) == 140


def test_a_relative_path_is_found_from_where_the_command_ran(write, tmp_path, monkeypatch):
    write("数据/a.csv", table())
    monkeypatch.chdir(tmp_path)
    assert load_dataset("./数据/a.csv", "causal").source == "a.csv"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ("lercaus", "Did you mean 'lercause'"),
        ("sample:tst", "Unknown split"),
        ("no/such.csv", "No file"),
    ],
)
def test_a_wrong_name_is_explained(data, message):
    with pytest.raises(FaultlensError, match=message):
        load_dataset(data, "causal")


@pytest.mark.parametrize("task", ["ner", "causal"])
def test_the_sample_says_that_it_is_synthetic(task):
    dataset = load_dataset("sample", task)
    documents = dataset.train + dataset.dev
    assert "synthetic, model-labelled" in dataset.notice
    assert len(documents) >= 1000 and len({document.group for document in documents}) >= 120
    assert len(dataset.labels) == {"ner": 9, "causal": 2}[task]
    assert not any("|" in document.text for document in documents)


def test_labels_that_are_paths_can_be_cut_to_their_top_level(tmp_path):
    spans = [[0, 4, "Object/Pump/Feed"], [0, 4, "Object/Machine"], [5, 11, "State"]]
    (tmp_path / "a.jsonl").write_text(json.dumps({"text": "pump leaked", "label": spans}))
    (record,) = load_labelled(tmp_path / "a.jsonl", "ner", ReadOptions(label_depth=1))
    assert [span.label for span in record.entities] == ["Object", "State"]
