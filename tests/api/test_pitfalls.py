"""Faults that are common in such tools, and that show only along the whole path."""

import json
import tempfile

import pytest

import faultlens
from faultlens.core.document import Document
from faultlens.data.checks import OVERLAP
from faultlens.data.datasets import load_dataset


@pytest.fixture
def analyzer(small_corpus):
    faultlens.train("logreg", small_corpus)
    return faultlens.load()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("主泵轴承过热导致跳闸。", "Chinese"),
        ("tlie rn0t0r fai1ed clue t0 w0rn bear1ngs", "garbled"),
    ],
)
def test_text_that_the_model_cannot_read_goes_to_review_with_the_reason(analyzer, text, reason):
    analysis = analyzer(f"The plant stayed at full power.\n\n{text}")
    readable, unreadable = (sentence.causal for sentence in analysis.sentences)

    assert (readable.decision, unreadable.decision) == ("not_causal", "review")
    assert reason in unreadable.reason
    assert "1 of 2 sentences could not be read" in analysis.warnings[0]


def test_a_scanned_page_is_listed_in_the_analysis(analyzer):
    (analysis,) = analyzer.stream([Document("1", "The seal leaked.", unread_pages=(2,))])

    assert analysis.warnings == ["Page 2 has no text layer, and was not read."]


def test_a_cause_past_the_encoders_limit_is_found(small_corpus, tiny_bert, quick_settings):
    settings = quick_settings | {"max_tokens": 20}
    faultlens.train("bert", small_corpus, encoder=tiny_bert, settings=settings)
    calm = "the plant stayed at full power at unit 3 " * 60
    analyzer = faultlens.load()
    (without,) = analyzer(calm).sentences
    # Often enough to fill the last window, since so small a model knows no mixture of the two.
    (sentence,) = analyzer(calm + "the pump leaked because of corrosion at unit 3 " * 4).sentences

    assert (without.causal.decision, sentence.causal.decision) == ("not_causal", "causal")


def test_training_on_nested_spans_states_the_rule_and_counts_them(tmp_path):
    spans = [{"start": 0, "end": 4, "label": "Part"}, {"start": 2, "end": 4, "label": "Part"}]
    records = [{"text": f"主泵轴承过热{number}", "entities": spans} for number in range(40)]
    (tmp_path / "nested.jsonl").write_text("\n".join(map(json.dumps, records)))
    said = []
    dataset = load_dataset(tmp_path / "nested.jsonl", "ner", warn=said.append)

    assert any(OVERLAP in line and "40" in line for line in said)
    assert {len(record.entities) for record in dataset.dev} == {2}


def test_no_report_is_left_in_the_home_an_export_or_a_temporary_file(
    small_corpus, tiny_bert, tmp_path, monkeypatch
):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setenv("FAULTLENS_HOME", str(tmp_path / "home"))
    faultlens.train("bert-crf", small_corpus, encoder=tiny_bert, settings={"epochs": 1})
    faultlens.import_model(faultlens.export_model("ner", tmp_path / "ner.zip"))
    faultlens.load()("The pump leaked at unit 3.")

    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    assert len(files) > 10
    assert [file for file in files if b" at unit " in file.read_bytes()] == []
