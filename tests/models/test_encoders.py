import pytest
import torch

from faultlens.models.checkpoints import locate
from faultlens.models.encoders import pretrained_encoder
from faultlens.models.presets import draft
from faultlens.models.pretrained import load_model

MASK = torch.arange(9) < torch.tensor([[9], [4]])
IDS = torch.arange(10, 28).view(2, 9) * MASK


def encoder_of(folder, **choices):
    model = load_model(locate(str(folder)), dropout=0.5)
    return pretrained_encoder(model, draft({"preset": "bert", **choices}))


@pytest.mark.parametrize("frozen_layers", [0, 1, 2])
def test_a_padded_row_gets_what_the_original_gives_it_alone(tiny_encoder, frozen_layers, scramble):
    encoder = scramble(encoder_of(tiny_encoder, frozen_layers=frozen_layers))
    found = encoder(encoder.lower(IDS, MASK), MASK)
    torch.testing.assert_close(found[1, :4], encoder.model(IDS[1:, :4]).last_hidden_state[0])


def test_only_the_layers_above_the_frozen_ones_learn(tiny_encoder):
    encoder = encoder_of(tiny_encoder, frozen_layers=1).train()
    encoder(encoder.lower(IDS, MASK), MASK).square().sum().backward()
    learning = [name for name, weights in encoder.named_parameters() if weights.grad is not None]
    assert learning
    assert all(".layer.1." in name for name in learning)


@pytest.mark.parametrize("frozen", [True, False])
def test_word_vectors_are_frozen_on_request(tiny_encoder, frozen):
    words = encoder_of(tiny_encoder, frozen_words=frozen).model.get_input_embeddings()
    assert words.weight.requires_grad != frozen


def test_dropout_acts_above_the_frozen_layers_and_not_in_them(tiny_electra):
    encoder = encoder_of(tiny_electra, frozen_layers=1).train()
    lower = encoder.lower(IDS, MASK)
    assert torch.equal(lower, encoder.lower(IDS, MASK))
    assert not torch.equal(encoder(lower, MASK), encoder(lower, MASK))
