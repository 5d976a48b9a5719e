"""Running faultlens as a user does, and keeping what each command printed."""

import hashlib
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path


def home() -> Path:
    """Never the user's own registry, unless they name it."""
    folder = Path(os.environ.setdefault("FAULTLENS_HOME", "build/benchmarks"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def kept(key: str, measure: Callable[[], dict]) -> dict:
    """Each result is stored, so a run that was stopped goes on from where it was."""
    file = home() / f"{hashlib.sha256(key.encode()).hexdigest()[:16]}.json"
    if not file.exists():
        file.write_text(json.dumps(measure() | {"command": key}))
    return json.loads(file.read_text())


def python(command: str) -> dict:
    """What it printed, and unless that says otherwise, its wall time as `seconds`."""

    def measure() -> dict:
        began = time.time()
        printed = subprocess.check_output([sys.executable, *command.split()])
        return {"seconds": time.time() - began} | json.loads(printed or "{}")

    return kept(command, measure)


def faultlens(command: str, as_json: bool = True) -> dict:
    return python(f"-m faultlens {command}{' --json' * as_json}")
