"""The folder that a run writes. Only the command's own process writes to it.

    part-00000012-0000004000.parquet    rows from the 13th file's 4,001st report on
    _faultlens/inputs                   each input file's name, size and time
    _faultlens/manifest                 the models and options, written before any part
    _SUCCESS                            nothing is left to resume

A file appears whole or not at all, and a part's own footer is the only record that it is done.
Parquet's readers pass over names that start with an underscore.
"""

import json
import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import NamedTemporaryFile

from faultlens.core.errors import FaultlensError
from faultlens.data.files import File
from faultlens.reports.archive.manifest import Manifest, listing
from faultlens.reports.archive.results import Receipt, Result
from faultlens.reports.outputs import format_of
from faultlens.store.folder import Folder

_STATE = "_faultlens"
_SUCCESS = "_SUCCESS"
_DRAFT = ".draft"
_PART = re.compile(r"part-\d+-\d+\.parquet")
_FOOTERS_AT_ONCE = 64


class Output:
    def __init__(self, address: str | Path, inputs: Sequence[str | Path]) -> None:
        self.folder = Folder.at(address)
        self._state = self.folder / _STATE
        local = self.folder.local
        if format_of(Path(address)) not in (None, ".parquet") or (local and local.is_file()):
            raise FaultlensError(
                f"-o {address}: an archive's results are a folder of Parquet files. "
                "Give a folder or an s3:// URI, as in -o results/."
            )
        if local and "runtime_resources" in local.parts:
            raise FaultlensError(
                f"-o {address} is in the job's temporary folder, so the results would be lost. "
                "Give an s3:// URI, or an absolute path."
            )
        for given in inputs:
            if f"{self.folder}/".startswith(f"{Folder.at(given)}".rstrip("/") + "/"):
                raise FaultlensError(
                    f"The output {address} is inside the input {given}, where its parts would be "
                    "taken for reports. Give a folder outside it."
                )

    def earlier(self, resume: bool) -> Manifest | None:
        """The run to go on with, or `None` if the folder is free for a new one."""
        with self._reaching():
            if "manifest" not in self._state.names():
                if taken := [name for name in self.folder.names() if name != _STATE]:
                    raise FaultlensError(
                        f"{self.folder} holds other files, such as {taken[0]}. "
                        "Give a new or empty folder with -o."
                    )
                return None
            if not resume:
                raise FaultlensError(
                    f"{self.folder} holds an earlier run. Add --resume to go on with it, "
                    "or give a new folder with -o."
                )
            return Manifest.parse(json.loads(self._state.read("manifest")), str(self._state))

    def begin(self, manifest: Manifest, files: Sequence[File]) -> None:
        with self._reaching():
            if self.folder.local:
                self.folder.local.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._put(self._state, "inputs", listing(files))
            self._put(self._state, "manifest", manifest.model_dump_json(indent=2).encode())

    def listed(self) -> bytes:
        with self._reaching():
            return self._state.read("inputs")

    def receipts(self) -> Iterator[tuple[str, Receipt | None]]:
        """Each part's name, and its receipt unless it is damaged."""

        def read(name: str) -> Receipt | None:
            with self.folder.reader(name) as file:
                return Receipt.read(file)

        with self._reaching(), ThreadPoolExecutor(16) as pool:
            names = list(filter(_PART.fullmatch, self.folder.names()))
            for at in range(0, len(names), _FOOTERS_AT_ONCE):
                some = names[at : at + _FOOTERS_AT_ONCE]
                yield from zip(some, pool.map(read, some), strict=True)

    def reopen(self, discarded: Sequence[str], complete: bool) -> None:
        """Clear away what a kill left, and the parts that must be made again."""
        with self._reaching():
            if not complete:
                _remove(self.folder, _SUCCESS)
            for name in discarded:
                _remove(self.folder, name)
            for name in self._state.names():
                if name.endswith(_DRAFT):
                    _remove(self._state, name)

    def add(self, result: Result) -> None:
        with self._reaching():
            self._put(self.folder, result.receipt.name, result.content)

    def finish(self) -> None:
        with self._reaching():
            self._put(self.folder, _SUCCESS, b"")

    def _put(self, folder: Folder, name: str, content: bytes) -> None:
        if folder.local and self._state.local:
            self._state.local.mkdir(exist_ok=True)
            with NamedTemporaryFile(suffix=_DRAFT, dir=self._state.local, delete=False) as draft:
                draft.write(content)
                draft.flush()
                os.fsync(draft.fileno())
            Path(draft.name).replace(folder.local / name)
            return
        try:
            with folder.writer(name) as file:
                file.write(content)
        except BaseException:
            # An object appears when its stream is closed, which an interruption does too.
            with suppress(OSError):
                _remove(folder, name)
            raise

    @contextmanager
    def _reaching(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise FaultlensError(
                f"Cannot use {self.folder}: {error.strerror or error}. "
                "Check that it can be reached and written, and has room."
            ) from None


def _remove(folder: Folder, name: str) -> None:
    with suppress(FileNotFoundError):
        folder.filesystem.delete_file(f"{folder.path}/{name}")
