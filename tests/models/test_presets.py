from dataclasses import replace

import pytest

from faultlens.core.errors import FaultlensError
from faultlens.models import presets
from faultlens.models.checkpoints import locate
from faultlens.models.presets import draft, settle


@pytest.fixture
def asked_for(monkeypatch, tiny_bert) -> list[str]:
    """The encoders looked up, each of which turns out to be `tiny_bert`."""
    names = []
    monkeypatch.setattr(presets, "locate", lambda n: names.append(n) or locate(str(tiny_bert)))
    return names


def test_a_choice_beats_the_recipe_which_beats_the_preset():
    best, paper = (draft({"preset": "xlnet-r", "recipe": r}) for r in ("best", "paper"))
    chosen = draft({"preset": "xlnet-r", "recipe": "paper", "context_layers": 2})
    assert [settings.context_layers for settings in (best, paper, chosen)] == [1, 12, 2]


@pytest.mark.parametrize(
    ("preset", "published"),
    [
        ("rs-electra", {"encoder_lr": 2e-5, "batch_size": 32, "max_tokens": 128, "scheme": "BIO"}),
        (
            "xlnet-r",
            {"context_layers": 12, "context_heads": 8, "head": "softmax", "scheme": "BMES"},
        ),
        ("biobert", {"encoder_lr": 2e-5, "epochs": 4, "batch_size": 16, "max_tokens": 150}),
    ],
)
def test_the_paper_recipe_is_as_published_with_nothing_frozen(
    preset, published, small_datasets, tiny_bert
):
    choices = {"preset": preset, "recipe": "paper", "encoder": str(tiny_bert)}
    settings = settle(choices, small_datasets[draft(choices).task])
    assert settings.params().items() >= published.items()
    assert (settings.frozen_layers, settings.frozen_words) == (0, False)


@pytest.mark.parametrize(
    ("preset", "language", "records", "expected"),
    [
        ("bert-crf", "en", 1000, (0, 8)),
        ("bert-crf", "en", 5000, (6, 3)),
        ("bert-crf", "zh", 1000, (6, 16)),
        ("bert", "en", 1000, (6, 8)),
    ],
)
def test_a_wide_encoder_is_half_frozen_but_for_entities_in_few_english_records(
    preset, language, records, expected, small_datasets, tiny_bert, monkeypatch
):
    tiny = locate(str(tiny_bert))
    wide = replace(tiny, config=tiny.config | {"hidden_size": 768, "num_hidden_layers": 12})
    monkeypatch.setattr(presets, "locate", lambda _: wide)
    dataset = small_datasets[presets.PRESETS[preset].task]
    dataset = replace(dataset, train=dataset.train[:1] * records, language=language)
    settings = settle({"preset": preset}, dataset)
    assert (settings.frozen_layers, settings.epochs) == expected


def test_the_default_encoder_follows_the_language(small_datasets, asked_for):
    for language in ("en", "zh"):
        settle({"preset": "xlnet-r"}, replace(small_datasets["ner"], language=language))
    assert asked_for == ["xlnet/xlnet-base-cased", "hfl/chinese-xlnet-base"]


def test_an_english_only_encoder_is_not_given_chinese(small_datasets):
    with pytest.raises(FaultlensError, match="biobert has no encoder for this data's language"):
        settle({"preset": "biobert"}, replace(small_datasets["causal"], language="zh"))


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"preset": "xlnet"}, "Did you mean 'xlnet-r'"),
        ({"preset": "bert-crf", "task": "causal"}, "task follows from the preset"),
        ({"preset": "rs-electra"}, "of type xlnet, which cannot be given RMSNorm or SwiGLU"),
        ({"preset": "xlnet-r", "frozen_layers": 3}, "frozen_layers cannot be 3: .* has 2 layers"),
        ({"preset": "xlnet-r", "context_heads": 5}, "context_heads cannot be 5: it must divide"),
    ],
)
def test_what_cannot_be_built_is_refused(choices, message, small_datasets, tiny_xlnet):
    with pytest.raises(FaultlensError, match=message):
        settle({**choices, "encoder": str(tiny_xlnet)}, small_datasets["ner"])
