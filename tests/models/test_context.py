import pytest
import torch
from torch import nn

from faultlens.models.context import Recurrent, make_context
from faultlens.models.presets import draft

MASK = torch.arange(6) < torch.tensor([[6], [1], [4]])


@pytest.mark.parametrize("context", ["bilstm", "gru", "cnn", "transformer"])
def test_padding_never_reaches_a_real_word(context, scramble):
    settings = draft({"preset": "bert-crf", "context": context, "context_size": 4})
    layer, hidden = scramble(make_context(16, settings)), torch.randn(3, 6, 16)
    together = layer(hidden, MASK)
    assert together.shape == (3, 6, layer.size)
    for row, real in enumerate(MASK):
        alone = layer(hidden[None, row, real], real[None, real])
        torch.testing.assert_close(together[row, real], alone[0])


@pytest.mark.parametrize("kind", [nn.LSTM, nn.GRU])
def test_two_one_way_networks_make_a_bidirectional_one(kind):
    ours, torchs = Recurrent(kind, 8, 4), kind(8, 4, bidirectional=True)
    backward = {f"{name}_reverse": w for name, w in ours.backward.state_dict().items()}
    torchs.load_state_dict(ours.onward.state_dict() | backward)
    hidden = torch.randn(3, 6, 8)
    torch.testing.assert_close(ours(hidden, MASK)[2, :4], torchs(hidden[2, :4])[0])
