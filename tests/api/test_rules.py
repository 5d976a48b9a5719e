import subprocess
import sys

import pytest

import faultlens
from faultlens import FaultlensError


def test_rules_are_made_and_used_without_labels_or_torch():
    script = """
import sys, faultlens
faultlens.train("keywords"), faultlens.train("glossary")
[sentence] = faultlens.load()("The EDG tripped due to rust.").sentences
print(sentence.causal.decision, sentence.entities[0].name, {"torch", "ray"} & set(sys.modules))
"""
    printed = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert printed == "causal emergency diesel generator set()\n"


@pytest.mark.parametrize("preset", ["keywords", "glossary"])
def test_a_rule_claims_no_dev_score(preset):
    best = faultlens.train(preset).best
    card = faultlens.show(best.ref).card
    assert (best.live, best.dev_f1, card.dev, card.data.train_records) == (True, None, None, 0)


def test_a_rule_is_not_promoted_unscored():
    faultlens.train("glossary")
    assert not faultlens.train("glossary", promote=True).best.live


def test_keywords_with_labelled_data_are_scored(small_corpus):
    assert faultlens.train("keywords", small_corpus).best.dev_f1 == 1


def test_the_keyword_rule_reads_both_languages():
    faultlens.train("keywords")
    analysis = faultlens.load()("轴承磨损导致主泵跳闸。\n\nThe plant was stable.")
    assert [s.causal.decision for s in analysis.sentences] == ["causal", "not_causal"]


def test_a_users_glossary_gives_its_own_labels_and_names(tmp_path):
    terms = tmp_path / "terms.csv"
    terms.write_text("Term;Label;Name\nP-101;Pump;crude pump\nflare;Stack;\n")
    faultlens.train("glossary", terms)
    [sentence] = faultlens.load()("P-101 fed the Flares.").sentences
    found = [(entity.label, entity.name) for entity in sentence.entities]
    assert found == [("Pump", "crude pump"), ("Stack", "flare")]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("term,label\npump,\n", r"terms.csv:2: has the term 'pump' and the label ''"),
        ("term,label\npump,A\nPumps,B\n", r"terms.csv:3: 'Pumps' is also at .*terms.csv:2"),
        ("word,label\npump,A\n", "has no column 'term'"),
        ("term,label\n", "has no terms"),
    ],
)
def test_a_faulty_glossary_is_refused_by_place(tmp_path, table, message):
    (tmp_path / "terms.csv").write_text(table)
    with pytest.raises(FaultlensError, match=message):
        faultlens.train("glossary", tmp_path / "terms.csv")


def test_a_model_that_learns_asks_for_data():
    with pytest.raises(FaultlensError, match="Give some with --data"):
        faultlens.train("logreg")


def test_sentences_under_a_heading_about_cause_are_at_least_review():
    faultlens.train("keywords")
    text = "Root Cause\nThe seal was worn. It leaked due to wear.\n\nCorrective Actions\nNone."
    heading, plain, cued, *rest = (s.causal for s in faultlens.load()(text).sentences)
    assert (plain.decision, plain.reason) == ("review", "it is under the heading 'Root Cause'")
    assert cued.decision == "causal"
    assert {causal.decision for causal in (heading, *rest)} == {"not_causal"}
