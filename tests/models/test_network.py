import pytest
import torch

from faultlens.inference.predictor import NeuralPredictor
from faultlens.models.network import Network
from faultlens.models.presets import PRESETS, draft, settle
from faultlens.training.start import prepare

SENTENCES = ["The seal leaked because of fatigue.", "Operators inspected 主泵 RC-07B."]


@pytest.mark.parametrize("preset", [name for name in PRESETS if draft({"preset": name}).neural])
def test_a_loaded_network_answers_exactly_as_the_saved_one(
    preset, small_datasets, tiny_electra, tiny_xlnet, scramble, tmp_path
):
    dataset = small_datasets[PRESETS[preset].task]
    encoder = tiny_xlnet if "xlnet" in preset else tiny_electra
    choices = {"preset": preset, "encoder": str(encoder), "frozen_layers": 1, "context_size": 8}
    settings = settle(choices, dataset)
    saved = scramble(prepare(settings, dataset).network).ready()
    saved.save(tmp_path)
    loaded = Network.load(tmp_path, settings, dataset.labels)

    before, after = (
        NeuralPredictor(n.codec, n.score, 1024).predict(SENTENCES) for n in (saved, loaded)
    )
    assert any(before)
    assert before == after


def test_no_layer_takes_the_attention_that_plans_for_each_shape(small_datasets, tiny_electra):
    dataset = small_datasets["ner"]
    choices = {"preset": "bert-crf", "encoder": str(tiny_electra), "frozen_layers": 1}
    network = prepare(settle(choices, dataset), dataset).network.ready()
    allowed = []
    for layer in network.encoder.model.encoder.layer:
        layer.register_forward_hook(
            lambda *_: allowed.append(torch.backends.cuda.cudnn_sdp_enabled())
        )
    network.score(network.codec.encode(SENTENCES[0]).windows)

    assert allowed == [False, False]
    assert torch.backends.cuda.cudnn_sdp_enabled()
