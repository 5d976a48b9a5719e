"""Tells a broken file from one that its disk or store failed to give, which is worth a new try."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import IO, Any

from faultlens.core.document import Document
from faultlens.data import limits
from faultlens.data.files import File
from faultlens.data.options import ReadOptions
from faultlens.data.reports import Unreadable, path_reports

# A reader opens its file several times, and on an object store each time is a round trip.
_FETCHED_WHOLE = 8 * limits.MIB


class NotFetched(Exception):
    """The storage failed, so what the file holds is not known."""


def fetched_reports(file: File, options: ReadOptions) -> Iterator[Document | Unreadable]:
    """Whatever it gives before raising `NotFetched` is what a sound reading would have given."""
    watch = _Watch(file)
    try:
        for report in path_reports(file.source, iter([replace(file, open=watch.open)]), options):
            watch.check()
            yield report
    finally:
        watch.check()


class _Watch:
    """Readers turn any error into `Unreadable`, so the storage's are noted on their way there."""

    def __init__(self, file: File) -> None:
        self._file = file
        self._failure: OSError | None = None
        self._content: bytes | None = None

    def check(self) -> None:
        if self._failure:
            raise NotFetched(self._failure.strerror or str(self._failure))

    def open(self) -> IO[bytes]:
        with self.noting():
            if self._file.size > _FETCHED_WHOLE:
                return io.BufferedReader(_Watched(self._file.open(), self))
            if self._content is None:
                with self._file.open() as stream:
                    self._content = stream.read()
            return io.BytesIO(self._content)

    @contextmanager
    def noting(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            # A forbidden file, or a link to nothing, would fail in the same way again.
            forbidden = isinstance(error, PermissionError | IsADirectoryError)
            if not forbidden and self._file.modified is not None:
                self._failure = error
            raise


class _Watched(io.RawIOBase):
    def __init__(self, stream: IO[bytes], watch: _Watch) -> None:
        self._stream, self._watch = stream, watch

    def readinto(self, buffer: Any) -> int:
        with self._watch.noting():
            content = self._stream.read(len(buffer))
        buffer[: len(content)] = content
        return len(content)

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        return self._stream.seek(offset, whence)

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def close(self) -> None:
        self._stream.close()
        super().close()
