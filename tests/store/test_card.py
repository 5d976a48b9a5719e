import json
from pathlib import Path

import pytest

from faultlens.core.errors import FaultlensError
from faultlens.data.splits import group_key
from faultlens.store.card import CARD, read_card, trained_groups, verify


def test_a_card_describes_the_model_and_its_data(sealed, small_datasets):
    card, dataset = read_card(sealed()), small_datasets["ner"]
    assert (card.task, card.labels, card.dev.f1) == ("ner", dataset.labels, 0.75)
    assert (card.data.source, card.data.fingerprint) == ("small.jsonl", dataset.fingerprint)


def test_training_reports_are_remembered_without_their_names_or_text(sealed, small_datasets):
    model, train = sealed(), small_datasets["ner"].train
    assert trained_groups(model) == set(map(group_key, train))
    stored = "".join(model.read(name).decode() for name in model.names())
    assert not any(record.text in stored or record.group in stored for record in train)


@pytest.mark.parametrize("damage", [Path.unlink, lambda file: file.write_text("weighty")])
def test_a_missing_or_changed_file_is_named(sealed, damage):
    model = sealed()
    verify(model.local, read_card(model))
    damage(model.local / "weights")
    with pytest.raises(FaultlensError, match=r"damaged: .*weights is missing or does not match"):
        verify(model.local, read_card(model))


@pytest.mark.parametrize("content", ["", "[]", "{}", '{"format": "one"}'])
def test_a_broken_card_is_not_a_model(sealed, content):
    model = sealed()
    model.write(CARD, content)
    with pytest.raises(FaultlensError, match="is not a model folder"):
        read_card(model)


def test_a_newer_format_asks_for_an_upgrade(sealed):
    model = sealed()
    model.write(CARD, json.dumps({"format": 99, "unheard_of": True}))
    with pytest.raises(FaultlensError, match=r"has format 99.*Upgrade faultlens"):
        read_card(model)
