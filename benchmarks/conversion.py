"""How much of a pretrained encoder survives the change to RMSNorm and SwiGLU, before any training.

    python benchmarks/conversion.py google-bert/bert-base-cased lercause --task causal

Fails if the cosine at two-thirds width is under 0.95.
"""

import argparse
import sys

import torch
from torch import Tensor

from faultlens.core.document import Dataset
from faultlens.data.datasets import load_dataset
from faultlens.encoding.windows import by_token_budget
from faultlens.models.checkpoints import locate
from faultlens.models.presets import settle
from faultlens.training.start import prepare

LEAST = 0.95
RECORDS = 200
PRESETS = {"ner": "bert-crf", "causal": "bert"}


@torch.no_grad()
def hidden_states(dataset: Dataset, **choices: object) -> Tensor:
    """[pieces, size] for dev records, of the network that training would start from."""
    settings = settle({"preset": PRESETS[dataset.task], **choices}, dataset)
    network = prepare(settings, dataset).network.eval()
    records = dataset.dev[:: max(len(dataset.dev) // RECORDS, 1)][:RECORDS]
    windows = [window for record in records for window in network.codec.encode(record.text).windows]
    states = []
    for batch in by_token_budget([len(window.ids) for window in windows], 1024):
        inputs = network.inputs([windows[index] for index in batch])
        states.append(network.encoder(inputs.features, inputs.mask)[inputs.mask])
    return torch.cat(states)


def cosine(first: Tensor, second: Tensor) -> float:
    """The mean over pieces. What all pieces have in common would flatter it, so it is removed."""
    return torch.cosine_similarity(first - first.mean(0), second - second.mean(0)).mean().item()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("encoder")
    parser.add_argument("data")
    parser.add_argument("--task", choices=PRESETS, default="ner")
    given = parser.parse_args()

    dataset = load_dataset(given.data, given.task)
    full = locate(given.encoder).config["intermediate_size"]
    conversions = {
        "RMSNorm alone": {},
        "two-thirds width": {"swiglu": True, "swiglu_multiple": 1},
        "full width": {"swiglu": True, "swiglu_multiple": full},
    }
    original = hidden_states(dataset, encoder=given.encoder)
    print(f"{given.encoder} on {len(original):,} held-out pieces of {dataset.source}")
    found = {}
    for name, choices in conversions.items():
        converted = hidden_states(dataset, encoder=given.encoder, rmsnorm=True, **choices)
        found[name] = cosine(original, converted)
        print(f"{name:<18}{found[name]:.4f}", flush=True)
    if found["two-thirds width"] < LEAST:
        sys.exit(f"The cosine at two-thirds width is under {LEAST}.")


if __name__ == "__main__":
    main()
