"""Splits by a hash of the group: no report lies on both sides, or moves when data is added."""

import hashlib
import re
from collections.abc import Iterable

from faultlens.core.document import Document

_REVISION = re.compile(
    r"(?:(?<=\d)r\d\d|(?<=\w)[ _.-]+\(?rev(?:ision)?[ _.-]*\d+\)?|(?<=\d)[ _.-]r\d\d)(?![^\W_])"
)
_LER_REVISION = re.compile(r"(?<=(?:19|20)\d\d-\d{3})-\d\d$")


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()


def plain(text: str) -> str:
    """The form in which texts are compared: without case or spacing."""
    return "".join(text.casefold().split())


def group_key(document: Document) -> str:
    """A short hash that a report's records and revisions share. It reveals no text."""
    if document.group is None:
        return digest(text_group(document.text))
    return digest(_LER_REVISION.sub("", _REVISION.sub("", document.group.casefold())))


def text_group(text: str) -> str:
    """The group of a record that names none."""
    return digest(plain(text))


def hold_out(
    documents: Iterable[Document], fraction: float, salt: str = ""
) -> tuple[list[Document], list[Document]]:
    """The documents kept, and those of about `fraction` of the groups. Each salt splits anew."""
    kept: list[Document] = []
    held: list[Document] = []
    for document in documents:
        (held if _position(document, salt) < fraction else kept).append(document)
    return kept, held


def folds(documents: Iterable[Document], k: int) -> list[tuple[list[Document], list[Document]]]:
    """`k` pairs (kept, held), in which each group is held exactly once."""
    placed = [(int(_position(document, "fold") * k), document) for document in documents]
    return [
        ([d for at, d in placed if at != fold], [d for at, d in placed if at == fold])
        for fold in range(k)
    ]


def _position(document: Document, salt: str) -> float:
    return int(digest(f"{salt}:{group_key(document)}")[:12], 16) / 16**12
