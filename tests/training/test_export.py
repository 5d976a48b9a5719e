import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
import torch

import faultlens
from faultlens.analysis.scoring import score
from faultlens.inference.graph import Graph, probe
from faultlens.inference.model import open_predictor
from faultlens.models.network import Network
from faultlens.training import export, quantise

SENTENCES = ["Pump", "The seal leaked because of fatigue at unit 3.", "The valve seized and " * 9]


@pytest.fixture
def train(small_corpus, tiny_electra, quick_settings, monkeypatch):
    """Trains a model whose small matrices count as large enough for int8."""
    monkeypatch.setattr(quantise, "LEAST_SIDE", 32)

    def run(preset):
        settings = quick_settings | {"context_size": 16, "swiglu_multiple": 8}
        best = faultlens.train(preset, small_corpus, encoder=tiny_electra, settings=settings).best
        entry = faultlens.show(best.ref)
        return Path(entry.folder), entry.card

    return run


@pytest.mark.parametrize("preset", ["bert", "rs-electra", "xlnet-r", "bert-span"])
def test_int8_serves_with_the_score_on_its_card_whatever_the_batch(train, preset, small_datasets):
    folder, card = train(preset)
    served = open_predictor(folder, card, threads=2)
    alone = [served.predict([sentence])[0] for sentence in SENTENCES]
    exact = open_predictor(folder, card.model_copy(update={"form": None})).predict(SENTENCES)

    def numbers(answers):
        return answers if card.task == "causal" else [s.score for spans in answers for s in spans]

    assert card.form == "int8"
    assert score(served, card.task, small_datasets[card.task].dev).f1 == card.dev.f1 > 0.9
    assert numbers(served.predict(SENTENCES)) == pytest.approx(numbers(alone), abs=1e-5)
    assert alone != exact


def test_int8_that_costs_too_much_gives_way_to_single_precision(train, monkeypatch):
    monkeypatch.setattr(export, "MAX_LOSS", -0.01)
    _, card = train("bert")
    assert (card.form, card.dev.f1 > 0.9) == ("fp32", True)


def test_a_graph_that_strays_from_its_saved_answers_gives_way_to_torch(train):
    folder, card = train("bert")
    probe = json.loads((folder / "probe.json").read_text())
    probe["scores"] = [value + 5 for value in probe["scores"]]
    (folder / "probe.json").write_text(json.dumps(probe))
    exact = open_predictor(folder, card.model_copy(update={"form": None}))

    assert open_predictor(folder, card).predict(SENTENCES) == exact.predict(SENTENCES)


def test_a_network_that_cannot_be_traced_is_served_by_torch(train, monkeypatch):
    monkeypatch.setattr(export, "_trace", lambda network: b"not a graph")
    _, card = train("bert")
    assert card.form is None
    assert faultlens.load()(SENTENCES[1]).sentences[0].causal.decision == "causal"


def test_a_graph_answers_with_no_torch_and_no_telemetry(train, tmp_path):
    train("bert-crf")
    code = "import faultlens, sys; faultlens.load()('A seal.'); print('torch' in sys.modules)"
    # With telemetry on, ONNX Runtime keeps a device id and a queue of events under HOME.
    environment = {"HOME": str(tmp_path), "FAULTLENS_HOME": os.environ["FAULTLENS_HOME"]}

    assert subprocess.check_output([sys.executable, "-c", code], env=environment) == b"False\n"
    assert list(tmp_path.iterdir()) == []


def test_int8_stays_close_when_a_few_channels_dwarf_the_rest(train, small_datasets):
    folder, card = train("bert")
    network = Network.load(folder, card.settings, card.labels).cpu()
    for name, module in network.named_modules():
        if name.endswith("LayerNorm"):
            module.bias.data[:2] += torch.tensor([60, -40])
    single = export._trace(network)
    sample = export._sample(network.codec, small_datasets["causal"].train)
    graphs = map(Graph, (single, quantise.quantised(single, sample)))
    exact, small = (probe(network.codec, graph.score) for graph in graphs)

    assert small == pytest.approx(exact, abs=0.05)
