import json

import pytest

import faultlens
from faultlens import FaultlensError
from faultlens.api import compression
from faultlens.api.compression import LEAST_RECORDS
from faultlens.data.splits import group_key
from faultlens.models.students import student_of
from faultlens.store.card import trained_groups
from faultlens.store.folder import home
from faultlens.store.registry import Registry

SENTENCE = "The pump leaked because of corrosion at unit 3."


def seen_by(ref):
    return trained_groups(Registry(home()).resolve(ref).folder)


@pytest.fixture(autouse=True)
def few_lessons(monkeypatch):
    monkeypatch.setattr(compression, "LEAST_RECORDS", 0)


@pytest.fixture
def teach(small_corpus, tiny_bert, quick_settings):
    return lambda preset, data=small_corpus: faultlens.train(
        preset, data, encoder=tiny_bert, settings=quick_settings
    )


@pytest.fixture
def brief(quick_settings):
    return quick_settings | {"epochs": 4}


@pytest.mark.parametrize(("preset", "task"), [("bert-crf", "ner"), ("bert", "causal")])
def test_a_student_is_a_smaller_version_that_answers_as_its_teacher_does(
    teach, small_corpus, brief, preset, task
):
    teach(preset)
    outcome = faultlens.compress(task, small_corpus, settings=brief)
    teacher, student = (faultlens.show(f"{task}:{number}").card for number in (1, 2))
    first, second = (faultlens.load(f"{task}:{number}")(SENTENCE).sentences[0] for number in (1, 2))

    assert (outcome.best.ref, outcome.best.live) == (f"{task}:2", False)
    assert (student.settings.layers, student.data.teacher) == (1, f"{task}:1")
    assert "model-labelled" in str(student.data)
    assert outcome.teacher.dev_f1 == pytest.approx(teacher.dev.f1)
    assert outcome.teacher.student_dev_f1 == pytest.approx(student.dev.f1)
    assert student.dev.f1 > 0.9
    assert [e.text for e in second.entities or ()] == [e.text for e in first.entities or ()]
    assert second.flagged == first.flagged


def test_unlabelled_reports_are_learnt_from_but_never_those_held_out(
    teach, small_corpus, small_datasets, brief, tmp_path, capsys
):
    held = small_datasets["ner"].dev[0]
    reports = [
        {"id": "new", "text": "The fan seized on Friday. The fan seized on Friday."},
        {"id": "copy", "text": held.text},
        {"id": held.group, "text": "The breaker overheated again."},
    ]
    (tmp_path / "pile").mkdir()
    (tmp_path / "pile/reports.jsonl").write_text("\n".join(map(json.dumps, reports)))
    (tmp_path / "pile/broken.pdf").write_text("%PDF-1.7")
    teach("bert-crf")
    faultlens.compress("ner", small_corpus, unlabelled=tmp_path / "pile", settings={"epochs": 1})

    said = capsys.readouterr().err
    assert "labels 1 new sentences" in said
    assert "Not read" in said
    assert group_key(held) not in seen_by("ner:2")


@pytest.mark.parametrize("least", [0, LEAST_RECORDS])
def test_variants_make_up_three_to_a_record_or_the_least_total(
    teach, small_corpus, monkeypatch, least
):
    monkeypatch.setattr(compression, "LEAST_RECORDS", least)
    labelled = faultlens.show(teach("bert").best.ref).card.data.train_records
    student = faultlens.compress("causal", small_corpus, settings={"epochs": 1}).best.ref

    assert 4 * labelled < 5000
    assert faultlens.show(student).card.data.train_records == (5000 if least else 4 * labelled)


def test_a_student_counts_as_having_seen_what_its_teacher_saw(teach, small_corpus, tmp_path):
    half = tmp_path / "half.jsonl"
    half.write_text("\n".join(small_corpus.read_text().splitlines()[:90]))
    teach("bert")
    faultlens.compress("causal", half, settings={"epochs": 1})

    assert seen_by("causal:1") <= seen_by("causal:2")


@pytest.mark.parametrize(
    ("choices", "rate"), [({}, 3e-4), ({"layers": 2}, None), ({"encoder_lr": 1e-5}, 1e-5)]
)
def test_only_the_default_shallow_tagger_is_given_a_higher_rate(teach, choices, rate):
    teacher = faultlens.show(teach("bert-crf").best.ref).card
    assert student_of(teacher, choices).get("encoder_lr") == rate


def test_a_model_with_no_encoder_is_refused(small_corpus):
    faultlens.train("logreg", small_corpus)

    with pytest.raises(FaultlensError, match="no student would be faster"):
        faultlens.compress("causal", small_corpus)


@pytest.mark.parametrize(
    ("settings", "rename", "message"),
    [
        ({"layers": 3}, "Cause", "layers cannot be 3"),
        ({"preset": "bert"}, "Cause", "not for the teacher's task"),
        ({}, "Reason", "Give the data that it learnt"),
    ],
)
def test_a_student_that_could_not_stand_in_is_refused(
    teach, small_corpus, tmp_path, settings, rename, message
):
    data = tmp_path / "data.jsonl"
    data.write_text(small_corpus.read_text().replace('"Cause"', f'"{rename}"'))
    teach("bert-crf")

    with pytest.raises(FaultlensError, match=message):
        faultlens.compress("ner", data, settings=settings)
    assert len(faultlens.list_models()) == 1
