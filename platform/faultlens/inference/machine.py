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


def gpu_bytes() -> int:
    """The memory of the smallest GPU, given that there is one."""
    import torch

    return min(torch.cuda.get_device_properties(index).total_memory for index in range(gpus()))
