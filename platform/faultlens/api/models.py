"""The registry's verbs."""

from pathlib import Path
from tempfile import TemporaryDirectory

from pydantic import BaseModel

from faultlens.data.output import replacing
from faultlens.store.archive import pack, unpack
from faultlens.store.card import Card
from faultlens.store.folder import Folder, home, storing, writable_home
from faultlens.store.registry import Registry, Version


class Entry(BaseModel):
    ref: str
    live: bool
    folder: str
    card: Card


def list_models() -> list[Entry]:
    registry = Registry(home())
    return [
        _entry(registry, registry.version(name, number))
        for name in registry.names()
        for number in registry.numbers(name)
    ]


def show(ref: str) -> Entry:
    registry = Registry(home())
    return _entry(registry, registry.resolve(ref))


def promote(ref: str) -> Entry:
    """Make `NAME:3` live; `NAME` alone means its newest version. Servers follow."""
    registry = Registry(home())
    return _entry(registry, registry.promote(ref))


def rollback(name: str) -> Entry:
    """Make the version that was live before live again."""
    registry = Registry(home())
    return _entry(registry, registry.rollback(name))


def export_model(ref: str, output: str | Path | None = None) -> Path:
    """Write a version as one zip file, by default named after it."""
    version = Registry(home()).resolve(ref)
    archive = Path(output or Path(version.ref).name.replace(":", "-") + ".zip")
    with storing(version.ref, archive), replacing(archive) as file:
        pack(version, file)
    return archive


def import_model(file: str | Path, name: str | None = None) -> Entry:
    """Register an exported model as the next version of `name`, by default its task's."""
    registry = Registry(writable_home())
    with TemporaryDirectory() as model:
        task = unpack(Path(file), Path(model)).task
        number = registry.add(name or task, Folder.at(model))
    return _entry(registry, registry.version(name or task, number))


def _entry(registry: Registry, version: Version) -> Entry:
    name = version.ref.partition(":")[0]
    live = bool(registry.numbers(name)) and registry.live(name) == version
    return Entry(ref=version.ref, live=live, folder=str(version.folder), card=version.card)
