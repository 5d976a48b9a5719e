"""Writing a file without destroying anything."""

import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from faultlens.core.errors import FaultlensError


@contextmanager
def replacing(path: str | Path, inputs: Iterable[str | Path] = ()) -> Iterator[Path]:
    """Yield a temporary path, which takes the place of `path` only if the block succeeds.

    The file can hold report text, so only its owner may read it. It is hidden meanwhile, so a
    run that reads the same folder passes it by.
    """
    target = Path(path).expanduser().resolve()
    if target.exists():
        if not target.is_file():
            raise FaultlensError(f"The output {path} is not a file. Give a file's name.")
        for source in (Path(name).expanduser().resolve() for name in inputs):
            if source.exists() and (target.samefile(source) or source in target.parents):
                raise FaultlensError(f"The output {path} is among the inputs. Choose another name.")
    try:
        handle, name = tempfile.mkstemp(prefix=".", suffix=target.suffix, dir=target.parent)
    except OSError as error:
        raise FaultlensError(
            f"Cannot write {path}: {error.strerror}. Choose a folder that exists and is writable."
        ) from None
    os.close(handle)
    temporary = Path(name)
    try:
        yield temporary
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)
