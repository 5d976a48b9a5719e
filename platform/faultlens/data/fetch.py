"""A corpus's files on this machine, from upstream or a mirror, checked by hash."""

import hashlib
import os
import re
import shutil
from pathlib import Path, PurePosixPath

from faultlens.core.errors import FaultlensError, unknown
from faultlens.data import limits
from faultlens.data.corpora import CORPORA
from faultlens.data.files import find_files
from faultlens.data.output import replacing
from faultlens.data.uris import is_uri

UPSTREAM = "https://raw.githubusercontent.com"


def fetch_corpus(name: str) -> list[Path]:
    """The corpus's files in the cache. Only those that are missing or changed are fetched."""
    if name not in CORPORA:
        raise unknown("corpus", name, CORPORA)
    corpus = CORPORA[name]
    folder = _cache() / "corpora" / name
    mirror = os.environ.get("FAULTLENS_MIRROR", "").rstrip("/")
    targets = []
    for path, sha256 in corpus.files.items():
        targets.append(target := folder / PurePosixPath(path).name)
        if not target.is_file() or _sha256(target) != sha256:
            upstream = f"{UPSTREAM}/{corpus.repository}/{corpus.commit}/{path}"
            _fetch(f"{mirror}/{name}/{target.name}" if mirror else upstream, target, sha256)
    return targets


def _cache() -> Path:
    """Beside the models if those are on this machine, which a URI need not be."""
    home = os.environ.get("FAULTLENS_HOME")
    return Path(home if home and not is_uri(home) else "~/.cache/faultlens").expanduser()


def _fetch(address: str, target: Path, sha256: str) -> None:
    import httpx

    remedy = f"Set FAULTLENS_MIRROR to a folder or URL that has {target.parent.name}/{target.name}."
    shown = re.sub(r"//[^/]*@", "//", address)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with replacing(target) as temporary:
            with temporary.open("wb") as copy:
                if address.startswith(("http://", "https://")):
                    with httpx.stream("GET", address, follow_redirects=True, timeout=15) as answer:
                        if not answer.is_success:
                            raise OSError(f"HTTP status {answer.status_code}")
                        for chunk in answer.iter_bytes():
                            copy.write(chunk)
                            limits.enforce(copy.tell(), limits.FILE_BYTES, "bytes", shown)
                else:
                    with next(find_files(address)).open() as original:
                        shutil.copyfileobj(original, copy)
            if _sha256(temporary) != sha256:
                raise OSError(f"its SHA-256 is not {sha256}")
    except (OSError, httpx.HTTPError, FaultlensError) as error:
        raise FaultlensError(f"Cannot fetch {shown}: {str(error).rstrip('.')}. {remedy}") from None


def _sha256(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
