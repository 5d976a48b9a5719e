"""Training state for resuming. A half-written checkpoint is never the one that is read."""

import io
from typing import Any

import torch

from faultlens.store.folder import Folder


def write_checkpoint(folder: Folder, step: int, state: dict[str, Any]) -> None:
    older = [name for name in folder.names() if name != str(step)]
    with (folder / step).writer("state.pt") as file:
        torch.save(state, file)
    (folder / step).write("complete")
    for name in older:
        (folder / name).delete()


def read_checkpoint(folder: Folder) -> dict[str, Any] | None:
    steps = [int(name) for name in folder.names() if "complete" in (folder / name).names()]
    if not steps:
        return None
    content = io.BytesIO((folder / max(steps)).read("state.pt"))
    return torch.load(content, map_location="cpu", weights_only=True)
