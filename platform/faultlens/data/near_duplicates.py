"""Finding reports that are nearly the same, by MinHash, in time linear in their length."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from faultlens.core.document import Document
from faultlens.data.splits import digest, group_key, plain, text_group

_SIMILARITY = 0.8
"""The share of their runs of 8 bytes that two texts must have in common."""
_SHORTEST = 200
"""In bytes. Shorter texts are stock phrases as often as they are copies."""
_BANDS, _ROWS = 12, 5
# Bounds on the work for each text, which matter among thousands of filled-in copies of one form.
_REMEMBERED, _COMPARED = 8, 3
_MULTIPLIERS = np.array(
    [int(digest(str(n))[:8], 16) | 1 for n in range(_BANDS * _ROWS)], dtype=np.uint32
)[:, None]


def originals(texts: Iterable[str]) -> list[int]:
    """For each text, the position of the first that it nearly repeats, or else its own."""
    contents: list[bytes] = []
    firsts: list[int] = []
    buckets: dict[int, tuple[int, ...]] = {}
    for position, text in enumerate(texts):
        contents.append(content := plain(text).encode())
        firsts.append(position)
        if len(content) < _SHORTEST:
            continue
        runs = _runs(content)
        bands = _bands(runs)
        alike = Counter(at for band in bands for at in buckets.get(band, ()))
        for earlier, _ in alike.most_common(_COMPARED):
            if _similarity(runs, _runs(contents[earlier])) >= _SIMILARITY:
                firsts[position] = firsts[earlier]
                break
        for band in bands:
            buckets[band] = (*buckets.get(band, ()), position)[:_REMEMBERED]
    return firsts


def join_near_duplicates(documents: Sequence[Document]) -> list[Document]:
    """The documents, with a report that nearly repeats an earlier one moved to that one's group."""
    keys = [group_key(document) for document in documents]
    reports: dict[str, list[Document]] = defaultdict(list)
    for key, document in zip(keys, documents, strict=True):
        reports[key].append(document)
    members = list(reports.values())
    firsts = originals(" ".join(document.text for document in report) for report in members)
    moved = {
        key: members[first][0].group or text_group(members[first][0].text)
        for position, (key, first) in enumerate(zip(reports, firsts, strict=True))
        if first != position
    }
    return [
        replace(document, group=moved[key]) if key in moved else document
        for key, document in zip(keys, documents, strict=True)
    ]


def _runs(content: bytes) -> NDArray[np.uint32]:
    """A hash of each run of 8 bytes."""
    runs = np.ndarray(len(content) - 7, "<u8", content, strides=1) * np.uint64(0x9E3779B97F4A7C15)
    return (runs >> np.uint64(32)).astype(np.uint32)


def _bands(runs: NDArray[np.uint32]) -> list[int]:
    blocks = [(runs[at : at + 4096] * _MULTIPLIERS).min(axis=1) for at in range(0, len(runs), 4096)]
    signature = np.minimum.reduce(blocks).reshape(_BANDS, _ROWS)
    return [hash(tuple(band)) for band in signature.tolist()]


def _similarity(one: NDArray[np.uint32], other: NDArray[np.uint32]) -> float:
    a, b = set(one.tolist()), set(other.tolist())
    shared = len(a & b)
    return shared / (len(a) + len(b) - shared)
