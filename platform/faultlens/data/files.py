"""The files behind a path or URI: itself, or those in its folder or zip archive."""

import io
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, Literal

import chardet

from faultlens.core.errors import FaultlensError
from faultlens.data import limits
from faultlens.data.findings import BadFile
from faultlens.data.uris import is_uri, open_uri

Kind = Literal["text", "pdf", "parquet", "workbook", "docx", "zip"]

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "gb18030", "big5"),
)
_SIGNATURES: dict[bytes, Kind] = {
    b"%PDF": "pdf",
    b"PAR1": "parquet",
    b"PK\x03\x04": "zip",
    b"\xd0\xcf\x11\xe0": "workbook",
}
_OFFICE_PARTS: dict[str, Kind] = {"word": "docx", "xl": "workbook", "content.xml": "workbook"}
_SYSTEM_FILES = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
_HEAD_BYTES = 4 * limits.MIB
_detect = partial(
    chardet.detect, max_bytes=_HEAD_BYTES, include_encodings=_ENCODINGS, no_match_encoding="utf-8"
)


@dataclass(frozen=True, slots=True)
class File:
    source: str
    """Its whole path, as messages show it."""
    name: PurePosixPath
    """Its path within the folder or archive that the user named."""
    size: int
    open: Callable[[], IO[bytes]]
    modified: int | None = None
    """In nanoseconds, if a disk or a store gave it."""

    def kind(self) -> Kind:
        with self.open() as stream:
            kind = _SIGNATURES.get(stream.read(4), "text")
            if kind != "zip":
                return kind
            parts = zipfile.ZipFile(stream).infolist()
        tops = {part.filename.partition("/")[0] for part in parts}
        if tops.isdisjoint({"[Content_Types].xml", "mimetype"}):
            return "zip"
        xml = sum(part.file_size for part in parts if "/media/" not in part.filename)
        limits.enforce(xml, limits.OFFICE_BYTES, "bytes unpacked", self.source)
        return next((kind for top, kind in _OFFICE_PARTS.items() if top in tops), "workbook")

    def require_small(self) -> None:
        limits.enforce(self.size, limits.FILE_BYTES, "bytes", self.source)

    @contextmanager
    def open_text(self, encoding: str | None) -> Iterator[IO[str]]:
        """Bytes that do not decode become lone surrogates, so they cost only their own record."""
        with self.open() as stream:
            if encoding is None:
                encoding = _detect(stream.read(_HEAD_BYTES))["encoding"]
            if encoding is None:
                raise FaultlensError(f"{self.source}: is not text, or any format that is read.")
            stream.seek(0)
            # A file that opens with nothing but ASCII can still have more further on.
            codec = "utf-8" if encoding == "ascii" else encoding
            yield io.TextIOWrapper(stream, codec, errors="surrogateescape", newline="")

    def head(self, encoding: str | None) -> str:
        with self.open_text(encoding) as stream:
            return stream.read(2**15).removeprefix("\ufeff")

    def text(self, encoding: str | None) -> str:
        self.require_small()
        with self.open_text(encoding) as stream:
            return stream.read().removeprefix("\ufeff")

    def lines(self, encoding: str | None) -> Iterator[str]:
        limit = limits.LINE_CHARACTERS
        with self.open_text(encoding) as stream:
            line = stream.readline(limit + 1).removeprefix("\ufeff")
            while line:
                limits.enforce(len(line), limit, "characters a line", self.source)
                yield line
                line = stream.readline(limit + 1)


@contextmanager
def reading(file: File) -> Iterator[None]:
    """Name the file in whatever a parser raises; each library has its own kinds of error."""
    try:
        yield
    except FaultlensError:
        raise
    except BadFile as error:
        raise FaultlensError(f"{file.source}: {error}") from None
    except Exception as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0][:120]
        raise FaultlensError(
            f"{file.source}: cannot be read ({cause.rstrip('.')}). "
            "Save it again, with no password, as text, CSV, XLSX, DOCX or PDF."
        ) from None


def find_files(location: str | Path) -> Iterator[File]:
    """The file, or the folder's files by name. A missing path raises at once."""
    if is_uri(location):
        return _remote_files(str(location))
    path = Path(location).expanduser()
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        return _local_files(path, path)
    if not os.path.exists(path):  # noqa: PTH110
        raise _missing(location)
    if not path.is_file():
        raise FaultlensError(f"{location} is a pipe or a device. Save its content to a file.")
    return iter([_local_file(path, path.parent)])


@contextmanager
def unpacked(file: File) -> Iterator[list[File]]:
    """The files in a zip archive. Any other file stands for itself."""
    with reading(file):
        is_archive = file.kind() == "zip"
    if not is_archive:
        yield [file]
        return
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        members = sorted(archive.infolist(), key=lambda member: member.filename)
        size = sum(member.file_size for member in members)
        limits.enforce(len(members), limits.ARCHIVE_FILES, "files", file.source)
        limits.enforce(size, limits.ARCHIVE_BYTES, "bytes unpacked", file.source)
        yield [
            File(
                f"{file.source}/{member.filename}",
                file.name / member.filename.lstrip("/"),
                member.file_size,
                partial(archive.open, member),
            )
            for member in members
            if not member.is_dir() and _is_content(member.filename)
        ]


def _local_files(folder: Path, root: Path) -> Iterator[File]:
    try:
        names = sorted(os.listdir(folder))  # noqa: PTH208 - names take less memory than paths
    except OSError:
        # Opening it fails too, and that is reported like any other unreadable file.
        yield _local_file(folder, root)
        return
    for path in (folder / name for name in names if _is_content(name)):
        if path.is_file() or not path.exists():
            yield _local_file(path, root)
        elif path.is_dir() and not any(path.samefile(above) for above in path.parents):
            yield from _local_files(path, root)


def _local_file(path: Path, root: Path) -> File:
    size, modified = (path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else (0, None)
    name = PurePosixPath(_printable(path.relative_to(root).as_posix()))
    # The process that opens it can be in another directory.
    return File(_printable(str(path)), name, size, partial(_open, path.absolute()), modified)


def _open(path: Path) -> IO[bytes]:
    return path.open("rb")


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")


@dataclass
class _Store:
    uri: str

    @cached_property
    def connection(self) -> tuple[Any, str]:
        return open_uri(self.uri)

    def open(self, path: str) -> IO[bytes]:
        return io.BufferedReader(self.connection[0].open_input_file(path), limits.MIB)

    def __getstate__(self) -> dict[str, str]:
        """A process that is sent a file connects by itself, so no credentials travel with it."""
        return {"uri": self.uri}


def _remote_files(uri: str) -> Iterator[File]:
    from pyarrow.fs import FileSelector, FileType

    store = _Store(uri)
    filesystem, root = store.connection
    try:
        found = filesystem.get_file_info(root)
        if found.type == FileType.NotFound:
            raise _missing(uri)
        listing = (
            [found]
            if found.is_file
            else filesystem.get_file_info(FileSelector(root, recursive=True))
        )
    except OSError as error:
        raise FaultlensError(f"Cannot list {uri}: {error}") from None

    def files() -> Iterator[File]:
        for info in sorted(listing, key=lambda info: info.path):
            inner = info.path.removeprefix(root).lstrip("/")
            if info.is_file and _is_content(inner):
                source = f"{uri.rstrip('/')}/{inner}" if inner else uri
                name = PurePosixPath(inner or info.base_name)
                yield File(source, name, info.size, partial(store.open, info.path), info.mtime_ns)

    return files()


def _is_content(name: str) -> bool:
    return not any(part.startswith(_SYSTEM_FILES) for part in PurePosixPath(name).parts)


def _missing(location: str | Path) -> FaultlensError:
    return FaultlensError(f"No file or folder {location}. Check the path.")
