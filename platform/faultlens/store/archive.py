"""A model as one zip file, to carry to another registry."""

from pathlib import Path
from zipfile import BadZipFile, ZipFile

from faultlens.core.errors import FaultlensError
from faultlens.store.card import CARD, Card, read_card, verify
from faultlens.store.folder import Folder
from faultlens.store.registry import Version


def pack(version: Version, archive: Path) -> None:
    """Damage is found here, and not once the file has been carried across."""
    with version.checked() as model, ZipFile(archive, "w", strict_timestamps=False) as packed:
        for name in (CARD, *version.card.files):
            packed.write(model / name, name)


def unpack(archive: Path, model: Path) -> Card:
    """Into the empty folder `model`. Only the files that the card vouches for are taken."""
    try:
        with ZipFile(archive) as packed:
            packed.extract(CARD, model)
            card = read_card(Folder.at(model))
            packed.extractall(model, card.files)
    except (OSError, BadZipFile, KeyError) as error:
        raise FaultlensError(
            f"Cannot import {archive}: {error}. Give a file made by `faultlens models export`."
        ) from None
    verify(model, card)
    return card
