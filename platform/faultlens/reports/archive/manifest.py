"""What a run began with, which a resumed one must keep: its models, options and input files."""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest

from faultlens.core.config import Config
from faultlens.core.document import Task
from faultlens.core.errors import FaultlensError
from faultlens.data.files import File
from faultlens.data.options import ReadOptions
from faultlens.store.card import CARD
from faultlens.store.registry import Registry, Version

_ANEW = "or give a new folder with -o"


class Pin(Config):
    ref: str
    checksum: str
    """Of the model's card, which holds those of its files."""

    @classmethod
    def of(cls, version: Version) -> "Pin":
        return cls(ref=version.ref, checksum=hashlib.sha256(version.folder.read(CARD)).hexdigest())


class Manifest(Config):
    format: int = 1
    models: dict[Task, Pin]
    read: ReadOptions

    def versions(self, registry: Registry, asked: Mapping[Task, str | None]) -> list[Version]:
        """A name alone stands for the version that the run began with, whatever is live now."""
        versions = {task: registry.resolve(pin.ref, task) for task, pin in self.models.items()}
        for task, version in versions.items():
            if Pin.of(version) != self.models[task]:
                raise FaultlensError(
                    f"{version.ref} is not the model that this run began with, though its name is "
                    f"the same. Use the FAULTLENS_HOME or model folder of that run, {_ANEW}."
                )
        for task, ref in asked.items():
            pinned = self.models[task].ref if task in self.models else f"no {task} model"
            if ref and ref != pinned.partition(":")[0] and registry.resolve(ref).ref != pinned:
                raise FaultlensError(
                    f"--{task} {ref}: this run began with {pinned}, and keeps its models "
                    f"throughout. Leave out --{task}, {_ANEW}."
                )
        return list(versions.values())

    def check_options(self, read: ReadOptions) -> None:
        for key, before in self.read:
            if getattr(read, key) != before:
                remedy = f"--read {key}={before}" if before else f"no --read {key}"
                raise FaultlensError(f"This run began with {remedy}. Give the same, {_ANEW}.")


def listing(files: Iterable[File]) -> bytes:
    return "".join(json.dumps([f.source, f.size, f.modified]) + "\n" for f in files).encode()


def touched(files: Sequence[File], listed: bytes) -> set[int]:
    """The files that differ only in their times, as a restored copy does. More is refused."""
    found = set()
    for number, (file, line) in enumerate(zip_longest(files, listed.splitlines())):
        source, size, modified = json.loads(line) if line else (None, None, None)
        if file is None or file.source != source:
            gone = source is not None and all(later.source != source for later in files[number:])
            raise changed(f"{source} is no longer among them" if gone else f"{file.source} is new")
        if file.size != size:
            raise changed(f"{source} had {size:,} bytes, and has {file.size:,}")
        if file.modified != modified:
            found.add(number)
    return found


def changed(how: str) -> FaultlensError:
    return FaultlensError(
        f"The inputs have changed since this run began: {how}. "
        f"Put them back and name them as they were named then, {_ANEW}."
    )
