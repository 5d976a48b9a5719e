"""What this process has to compute with."""

import shutil
from pathlib import Path


def cores() -> int:
    """Those that it may use, within a container's quota too."""
    import joblib

    return joblib.cpu_count()


def gpus() -> int:
    """With no sign of a driver there are none, and torch need not be imported to ask."""
    if not (shutil.which("nvidia-smi") or Path("/dev/nvidiactl").exists()):
        return 0
    import torch

    return torch.cuda.device_count()
