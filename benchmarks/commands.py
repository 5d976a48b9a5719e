"""Running faultlens as a user does, and keeping what each command printed."""

import hashlib
import json
import os
import subprocess
import sys
import time
from pathlib import Path

MINILM = "sentence-transformers/all-MiniLM-L6-v2"


def home() -> Path:
    """Never the user's own registry, unless they name it."""
    folder = Path(os.environ.setdefault("FAULTLENS_HOME", "build/benchmarks"))
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def faultlens(command: str, as_json: bool = True) -> dict:
    kept = home() / f"{hashlib.sha256(command.encode()).hexdigest()[:16]}.json"
    if not kept.exists():
        began = time.time()
        arguments = [sys.executable, "-m", "faultlens", *command.split(), *["--json"] * as_json]
        printed = json.loads(subprocess.check_output(arguments) or "{}")
        kept.write_text(json.dumps(printed | {"command": command, "seconds": time.time() - began}))
    return json.loads(kept.read_text())
