import pytest

import faultlens
from faultlens import FaultlensError
from faultlens.api import comparison
from faultlens.store.folder import home
from faultlens.training.fitting import OneShot

READ = faultlens.ReadOptions(dev_share=0.3)


def test_every_model_gets_a_row_at_every_fraction_and_nothing_is_kept(small_corpus):
    found = faultlens.compare(
        ["keywords", "logreg:ngrams=1"], small_corpus, folds=2, fractions=(0.6, 1), read=READ
    )
    assert [row.fraction for row in found.rows] == [1, 1, 0.6, 0.6]
    best, other, smaller, _ = found.rows
    assert (best.model, best.behind, best.beyond_noise) == (found.best, 0, None)
    assert other.behind == best.f1.mean - other.f1.mean and other.p_value is not None
    assert len(best.f1.values) == 2 and smaller.train_records < best.train_records
    assert {row.params.get("ngrams") for row in found.rows} == {None, 1}
    assert (home() / "runs").names() == (home() / "models").names() == []


def test_an_ablation_runs_each_seed_with_its_own_settings_over_the_shared_ones(
    small_corpus, tiny_bert, quick_settings, monkeypatch
):
    trained = []
    carry_out = comparison.carry_out

    def watched(run, proposer, *rest):
        trained.append((proposer.first.seed, proposer.first.head, proposer.first.epochs))
        carry_out(run, proposer, *rest)

    monkeypatch.setattr(comparison, "carry_out", watched)
    found = faultlens.compare(
        ["bert-crf", "bert-crf:head=softmax,epochs=1"],
        small_corpus,
        test=f"{small_corpus}:dev",
        seeds=2,
        seed=7,
        encoder=tiny_bert,
        settings=quick_settings | {"epochs": 3},
        read=faultlens.ReadOptions(dev_share=0.25),
    )
    assert trained == [(7, "crf", 3), (7, "softmax", 1), (8, "crf", 3), (8, "softmax", 1)]
    assert found.best == "bert-crf" and found.rows[1].p_value is not None


def test_a_model_that_fails_costs_only_its_own_row(small_corpus, monkeypatch):
    run = OneShot.run

    def fragile(self):
        if self._settings.preset == "logreg":
            raise FloatingPointError("The loss is not a number.")
        return run(self)

    monkeypatch.setattr(OneShot, "run", fragile)
    found = faultlens.compare(["logreg", "keywords"], small_corpus, folds=2, read=READ)
    assert [row.model for row in found.rows] == ["keywords"]
    assert "logreg is left out: it failed in fold 1 of 2. The loss" in found.warnings[0]
    with pytest.raises(FaultlensError, match="No model could be trained"):
        faultlens.compare("logreg", small_corpus, folds=2, read=READ)


@pytest.mark.parametrize(
    ("other", "options", "message"),
    [
        ("logrg", {}, "Did you mean 'logreg'"),
        ("keywords", {}, "named twice"),
        ("bert-crf", {}, "models of one task"),
        ("logreg:ngrams", {}, "PRESET:key=value"),
        ("logreg:ngrams=9", {}, "ngrams cannot be '9'"),
        ("logreg:rdrop_alpha=1", {}, "rdrop_alpha has no effect"),
        ("bert:encoder=/no/such/encoder", {}, "/no/such/encoder"),
        ("logreg", {"folds": 1}, "--folds cannot be 1"),
        ("logreg", {"folds": 26}, "there are 25"),
        ("logreg", {"fractions": [0.5, 2]}, "--fractions cannot be"),
        ("logreg", {"fractions": [1e-9]}, "larger --fractions"),
        ("logreg", {"seeds": 3}, "go with --test"),
        ("logreg", {"test": "sample"}, "there are no folds"),
        ("logreg", {"test": "sample", "folds": None, "seeds": 0}, "--seeds cannot be 0"),
    ],
)
def test_a_mistake_is_refused_before_any_training(
    small_corpus, monkeypatch, other, options, message
):
    monkeypatch.setattr(comparison, "carry_out", lambda *_: pytest.fail("Training began."))
    with pytest.raises(FaultlensError, match=message):
        faultlens.compare(["keywords", other], small_corpus, read=READ, **{"folds": 2, **options})
