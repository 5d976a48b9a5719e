"""The registry's verbs."""

from pydantic import BaseModel

from faultlens.store.card import Card
from faultlens.store.folder import home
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


def _entry(registry: Registry, version: Version) -> Entry:
    name = version.ref.partition(":")[0]
    live = bool(registry.numbers(name)) and registry.live(name) == version
    return Entry(ref=version.ref, live=live, folder=str(version.folder), card=version.card)
