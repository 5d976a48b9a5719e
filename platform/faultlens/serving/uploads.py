"""Reports from a file that was sent to the server. It is read in memory, and never saved."""

import zipfile
from contextlib import suppress
from io import BytesIO
from pathlib import PurePosixPath

from fastapi import HTTPException

from faultlens.core.document import Document
from faultlens.data.files import File
from faultlens.data.options import ReadOptions
from faultlens.data.reports import Unreadable, path_reports
from faultlens.serving.messages import MAX_CHARACTERS, MAX_REPORTS

MAX_UNPACKED_BYTES = 64 << 20


def read_upload(
    name: str, content: bytes, options: ReadOptions
) -> tuple[list[Document], list[Unreadable]]:
    """A file that is too large is refused whole, since a part of it would pass for all of it."""
    _within(_unpacked_size(content), MAX_UNPACKED_BYTES, "bytes unpacked")
    file = File(name, PurePosixPath(name), len(content), lambda: BytesIO(content))
    documents, unread, characters = [], [], 0
    for number, found in enumerate(path_reports(name, iter([file]), options), 1):
        if isinstance(found, Unreadable):
            unread.append(found)
        else:
            documents.append(found)
            characters += len(found.text)
        _within(number, MAX_REPORTS, "reports")
        _within(characters, MAX_CHARACTERS, "characters")
    return documents, unread


def _unpacked_size(content: bytes) -> int:
    """Word and Excel files are archives too. Of a damaged one, its reader says what is wrong."""
    with suppress(Exception):
        return sum(part.file_size for part in zipfile.ZipFile(BytesIO(content)).infolist())
    return 0


def _within(amount: int, limit: int, unit: str) -> None:
    if amount > limit:
        raise HTTPException(
            413, f"It holds over {limit:,} {unit}. Split it, or use `faultlens analyze`."
        )
