"""How much is read. Each limit is checked before the memory that it protects is spent."""

from faultlens.core.errors import FaultlensError

MIB = 2**20

FILE_BYTES = 512 * MIB
"""Labelled data, and any other file that cannot be read a record at a time."""
ARCHIVE_BYTES = 2048 * MIB
ARCHIVE_FILES = 100_000
OFFICE_BYTES = 256 * MIB
"""The XML in a workbook or Word file, unpacked."""
SHEET_CELLS = 20_000_000
PAGES = 5_000
TEXT_CHARACTERS = 5_000_000
LINE_CHARACTERS = 32_000_000


def enforce(amount: int, limit: int, unit: str, source: str) -> None:
    if amount > limit:
        raise FaultlensError(f"{source}: is past the limit of {limit:,} {unit}. Split it up.")
