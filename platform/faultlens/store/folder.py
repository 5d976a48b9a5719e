"""A folder on a disk or an object store. Nothing here renames, appends or locks."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import IO

from pyarrow import fs

from faultlens.core.errors import FaultlensError
from faultlens.data.answers import home_address
from faultlens.data.uris import open_uri


@cache
def _connect(root: str) -> tuple[fs.FileSystem, str]:
    return open_uri(root)


@dataclass(frozen=True)
class Folder:
    """Holds only its address, so each process that receives one makes its own connection."""

    root: str
    parts: tuple[str, ...] = ()

    @classmethod
    def at(cls, address: str | Path) -> "Folder":
        """A relative path is fixed now, since Ray's workers run in other directories."""
        remote = "://" in str(address)
        return cls(str(address) if remote else str(Path(address).expanduser().resolve()))

    def __truediv__(self, name: str | int) -> "Folder":
        return Folder(self.root, (*self.parts, str(name)))

    def __str__(self) -> str:
        return "/".join((self.root.rstrip("/"), *self.parts))

    @property
    def filesystem(self) -> fs.FileSystem:
        return _connect(self.root)[0]

    @property
    def path(self) -> str:
        return "/".join((_connect(self.root)[1].rstrip("/"), *self.parts))

    @property
    def local(self) -> Path | None:
        return Path(self.path) if isinstance(self.filesystem, fs.LocalFileSystem) else None

    def names(self) -> list[str]:
        inside = fs.FileSelector(self.path, allow_not_found=True)
        try:
            return sorted(info.base_name for info in self.filesystem.get_file_info(inside))
        except NotADirectoryError:
            return []

    def written(self) -> float:
        """When a file in it was last written, by the storage's own clock. 0 if it has none."""
        inside = fs.FileSelector(self.path, allow_not_found=True)
        times = (info.mtime_ns or 0 for info in self.filesystem.get_file_info(inside))
        return max(times, default=0) / 1e9

    def reader(self, name: str) -> IO[bytes]:
        return self.filesystem.open_input_file(f"{self.path}/{name}")

    def writer(self, name: str) -> IO[bytes]:
        if self.local:
            self.local.mkdir(parents=True, exist_ok=True)
        return self.filesystem.open_output_stream(f"{self.path}/{name}", compression=None)

    def read(self, name: str) -> bytes:
        with self.reader(name) as file:
            return file.read()

    def write(self, name: str, content: str = "") -> None:
        with self.writer(name) as file:
            file.write(content.encode())

    def copy_to(self, target: "Folder") -> None:
        for name in self.names():
            with self.reader(name) as source, target.writer(name) as copy:
                shutil.copyfileobj(source, copy, 1 << 24)

    def delete(self) -> None:
        with suppress(FileNotFoundError):
            self.filesystem.delete_dir(self.path)


@contextmanager
def storing(what: str, place: object) -> Iterator[None]:
    """A full disk or a store that is down is the user's to fix."""
    try:
        yield
    except OSError as error:
        raise FaultlensError(
            f"Cannot store {what} in {place}: {str(error).rstrip('.')}. "
            "Make room there or restore access, and repeat the command (a run, with --resume)."
        ) from error


def home() -> Folder:
    """Where runs and models are kept."""
    return Folder.at(home_address())


def writable_home() -> Folder:
    """The home, made private if it is new, and tried before any work depends on it."""
    folder = home()
    try:
        if folder.local:
            folder.local.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.write(".faultlens")
    except OSError as error:
        raise FaultlensError(
            f"Cannot write to {folder}: {error}. Set FAULTLENS_HOME to a folder that you can write."
        ) from error
    return folder
