"""F1 on public corpora: try each of a row's commands, choose on dev data, score test data once.

    python benchmarks/quality.py [--dev-only] ROW...

Each command's outcome is kept in FAULTLENS_HOME, so a run that was stopped goes on from there.
"""

import json
import sys
from statistics import mean

from commands import faultlens, home

from faultlens.models.presets import MINILM

ROBERTA = "FacebookAI/roberta-base"
FIVE_TYPES = "maintie --read label_depth=1"
UNSPLIT_FAULTS = home() / "zh-faults-train.jsonl"


def ner(data: str, preset: str = "bert-crf", **settings: object) -> str:
    pairs = "".join(f" --set {key}={value}" for key, value in settings.items())
    return f"train {preset} --data {data}{pairs}"


# For each row: the data that scores it, the number of seeds, and the commands to choose among.
ROWS = {
    "lercause-minilm": (
        "lercause:test",
        1,
        [f"tune causal --data lercause --encoder {MINILM} --budget 20m"],
    ),
    "mwo2kg-minilm": (
        "mwo2kg:test",
        1,
        [
            f"tune ner --data mwo2kg --encoder {MINILM} --budget 5m",
            ner("mwo2kg", encoder=MINILM, epochs=8, rdrop_alpha=1, encoder_lr=3e-4),
        ],
    ),
    "rs-electra": (
        "mwo2kg:test",
        1,
        [f"tune rs-electra --data mwo2kg --encoder {MINILM} --budget 5m"],
    ),
    "xlnet-r": ("mwo2kg:test", 1, [f"tune xlnet-r --data mwo2kg --encoder {MINILM} --budget 5m"]),
    "bert-family": (
        "lercause:test",
        1,
        [f"tune bert-family --data lercause --encoder {MINILM} --budget 6m"],
    ),
    "mwo2kg": (
        "mwo2kg:test",
        3,
        [ner("mwo2kg", encoder=ROBERTA, epochs=11, batch_size=64, encoder_lr=1e-4)],
    ),
    "maintie": (
        FIVE_TYPES.replace("maintie", "maintie:test"),
        1,
        [ner(FIVE_TYPES, "bert-span", encoder=MINILM)],
    ),
    "resume": (
        "resume:test",
        1,
        [
            ner("resume", frozen_layers=8, epochs=3, batch_size=16, encoder_lr=1e-4, rdrop_alpha=1),
            ner("resume", frozen_layers=6, epochs=3, encoder_lr=1e-4),
        ],
    ),
    "weibo": ("weibo:test", 1, [ner("weibo", frozen_layers=6, epochs=5, batch_size=16)]),
    "zh-faults": (
        "zh-faults:dev",
        1,
        [ner(str(UNSPLIT_FAULTS), frozen_layers=8, epochs=5, batch_size=8, encoder_lr=1e-4)],
    ),
}


def measure(row: str, dev_only: bool) -> dict:
    test, seeds, commands = ROWS[row]
    if row == "zh-faults" and not UNSPLIT_FAULTS.exists():
        # Its dev split is what gets scored, so choices are made on a part of its training split.
        faultlens(f"data convert zh-faults:train -o {UNSPLIT_FAULTS}", as_json=False)
    tried = {command: faultlens(f"{command} --name {row}") for command in commands}
    dev = {command: outcome["best"]["dev_f1"] for command, outcome in tried.items()}
    result = {"row": row, "dev": dev, "seconds": [outcome["seconds"] for outcome in tried.values()]}
    if dev_only:
        return result
    chosen = max(dev, key=dev.__getitem__)
    again = [faultlens(f"{chosen} --name {row} --seed {seed}") for seed in range(1, seeds)]
    scores = [
        faultlens(f"evaluate {outcome['best']['ref']} --data {test} --worst 0")
        for outcome in (tried[chosen], *again)
    ]
    return result | {"chosen": tried[chosen], "f1": mean(s["f1"] for s in scores), "test": scores}


if __name__ == "__main__":
    rows = [argument for argument in sys.argv[1:] if argument != "--dev-only"]
    if not rows or set(rows) - set(ROWS):
        sys.exit(f"Name some of these rows: {' '.join(ROWS)}")
    for name in rows:
        print(json.dumps(measure(name, "--dev-only" in sys.argv)), flush=True)
