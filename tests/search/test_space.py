import json
import shutil

import pytest

from faultlens import FaultlensError
from faultlens.data.datasets import load_dataset
from faultlens.search.proposals import Proposer
from faultlens.search.space import Space, load_space, shipped_spaces


@pytest.fixture(scope="module")
def base_sized(tiny_bert, tmp_path_factory):
    """A checkpoint whose configuration has BERT-base's sizes. Proposing reads nothing else."""
    folder = shutil.copytree(tiny_bert, tmp_path_factory.mktemp("base") / "bert")
    config = json.loads((folder / "config.json").read_text())
    config.update(hidden_size=768, intermediate_size=3072, num_hidden_layers=12)
    (folder / "config.json").write_text(json.dumps(config))
    return str(folder)


def proposals(space, corpus, task, count=30):
    proposer = Proposer(space, load_dataset(corpus, task))
    return [proposer.propose(number, []).settings for number in range(count)]


@pytest.mark.parametrize(
    ("name", "task", "searched"),
    [
        ("ner", "ner", {"frozen_layers"}),
        ("causal", "causal", {"frozen_layers"}),
        ("rs-electra", "ner", {"swiglu_multiple"}),
        ("xlnet-r", "ner", {"relative_k"}),
        ("bert-family", "causal", {"preset"}),
    ],
)
def test_each_shipped_space_varies_its_parameters(name, task, searched, base_sized, small_corpus):
    assert name in shipped_spaces()
    drawn = proposals(load_space(name).fixing({"encoder": base_sized}), small_corpus, task)

    for parameter in {"encoder_lr", "head_lr", "rdrop_alpha", *searched}:
        assert len({settings.params()[parameter] for settings in drawn}) > 1, parameter


def test_multiples_that_give_one_width_are_one_choice(base_sized, small_corpus):
    search = {"swiglu_multiple": [64, 128, 256, 384, 512]}
    space = Space(preset="rs-electra", search=search).fixing({"encoder": base_sized})
    drawn = proposals(space, small_corpus, "ner")[1:]

    assert {settings.swiglu_multiple for settings in drawn} == {64, 384}


def test_a_setting_that_is_fixed_is_not_searched(base_sized, small_corpus):
    space = load_space("ner").fixing({"encoder": base_sized, "head_lr": "0.5"})

    assert {settings.head_lr for settings in proposals(space, small_corpus, "ner")} == {0.5}


def test_a_parameter_is_drawn_only_for_the_presets_that_have_it(base_sized, small_corpus):
    search = {"preset": ["bert-crf", "xlnet-r"], "relative_k": [2, 3]}
    space = Space(preset="bert-crf", search=search).fixing({"encoder": base_sized})
    drawn = {
        (s.preset, s.params().get("relative_k")) for s in proposals(space, small_corpus, "ner")
    }

    assert drawn == {("bert-crf", None), ("xlnet-r", 2), ("xlnet-r", 3)}


def test_rates_written_without_a_decimal_point_are_numbers(tmp_path, base_sized, small_corpus):
    file = tmp_path / "space.yaml"
    file.write_text(
        "preset: bert\nsearch:\n  head_lr: [1e-3]\n  encoder_lr: {low: 1e-5, high: 2e-5}"
    )
    proposer = Proposer(
        load_space(file).fixing({"encoder": base_sized}), load_dataset(small_corpus, "causal")
    )
    trial = proposer.propose(1, [])

    assert trial.settings.head_lr == 1e-3
    assert proposer.study([trial]).trials[0].params.keys() == {"head_lr", "encoder_lr"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("preset: bert\nsearch: {head_rl: [1]}", "Did you mean 'head_lr'"),
        ("preset: bert\nserch: {}", "Did you mean 'search'"),
        ("preset: bert\nsearch: {dropout: [0.1, 2]}", "dropout cannot be 2"),
        ("preset: bert\nsearch: {epochs: {low: 9, high: 2}}", "low must not exceed high"),
        ("preset: bert\nsearch: {head: {factor: 2}}", "not a number"),
        ("preset: bert\nsearch: {preset: [bert-crf]}", "another task"),
        ("preset: [", "not valid YAML"),
        ("trials: 3", "preset is required"),
        ("", "space.yaml"),
    ],
)
def test_a_faulty_space_is_refused_with_its_file_and_fault(tmp_path, content, message):
    (tmp_path / "space.yaml").write_text(content)

    with pytest.raises(FaultlensError, match=message) as refusal:
        load_space(tmp_path / "space.yaml")
    assert "space.yaml" in str(refusal.value)
