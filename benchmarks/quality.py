"""F1 on public corpora: choose on dev data, then score the test split once.

python benchmarks/quality.py ROW...
"""

import json
import os
import subprocess
import sys
import time
from tempfile import TemporaryDirectory

MINILM = "sentence-transformers/all-MiniLM-L6-v2"

# Each row is a command that registers a model, and the data that then scores it.
ROWS = {
    "lercause-minilm": (
        f"tune causal --data lercause --encoder {MINILM} --budget 20m",
        "lercause:test",
    ),
    "mwo2kg-minilm": (f"tune ner --data mwo2kg --encoder {MINILM} --budget 5m", "mwo2kg:test"),
    "mwo2kg-rs-electra": (
        f"tune rs-electra --data mwo2kg --encoder {MINILM} --budget 5m",
        "mwo2kg:test",
    ),
    "mwo2kg-xlnet-r": (f"tune xlnet-r --data mwo2kg --encoder {MINILM} --budget 5m", "mwo2kg:test"),
}


def faultlens(command: str, home: str) -> dict:
    arguments = [sys.executable, "-m", "faultlens", *command.split(), "--json"]
    environment = {**os.environ, "FAULTLENS_HOME": home}
    return json.loads(subprocess.check_output(arguments, env=environment))


def measure(row: str, home: str) -> dict:
    command, test = ROWS[row]
    began = time.time()
    outcome = faultlens(f"{command} --name {row}", home)
    seconds = round(time.time() - began)
    scores = faultlens(f"evaluate {outcome['best']['ref']} --data {test}", home)
    scores.pop("worst", None)
    return {"row": row, "seconds": seconds, "test": scores, **outcome}


if __name__ == "__main__":
    if not sys.argv[1:] or set(sys.argv[1:]) - set(ROWS):
        sys.exit(f"Name some of these rows: {' '.join(ROWS)}")
    with TemporaryDirectory() as scratch:
        for name in sys.argv[1:]:
            print(json.dumps(measure(name, os.environ.get("FAULTLENS_HOME", scratch))), flush=True)
