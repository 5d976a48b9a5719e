"""Sentences of English or Chinese, in text that is wrapped by hand, by machine or not at all.

General splitters keep a quotation in one piece, and event reports are often one long quotation.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

_CLOSERS = "\"'”’)]）】」』》"
_STOP = re.compile(
    rf"(?P<chinese>[。！？]+[”’)）】」』》]*)|(?<![.!?])[.!?]++[{re.escape(_CLOSERS)}]*+(?=\s|[\u4e00-\u9fff])"
)
_LINE = re.compile(r"\S(?:[^\n\r\f\u2028\u2029]*\S)?")
_NUMBERING = r"(?:\d{1,2}(?:\.\d{1,2})*|[A-Za-z]|[IVX]{1,4})"
_BULLET = re.compile(
    rf"[•▪●◦·*\uf0b7]|[-–o]\s|\(?{_NUMBERING}[.)]\s+[A-Z\"]|[（(]?[\d一二三四五六七八九十]{{1,2}}[、）]"
)
_OPENING_NUMBER = re.compile(rf"\s*\(?{_NUMBERING}")
_NEXT = re.compile(r"\s*[\"'“‘(\[]*(\S?)")
_LAST_WORD = re.compile(r"[A-Za-z][A-Za-z.]*$")
_NEVER_LAST = frozenset(
    "mr mrs ms dr st mt messrs prof vs e.g i.e cf approx viz u.s mfg".split()  # noqa: SIM905
)
_BEFORE_NUMBER = frozenset(
    "no nos fig figs rev ref refs sec sect para ch vol p pp eq art elev el ext tel reg spec "  # noqa: SIM905
    "specs jan feb mar apr jun jul aug sep sept oct nov dec max min ca est".split()
)
_CONNECTIVE = re.compile(
    r"(?i)(?:[,，、(（-]|\b(?:a|an|the|of|to|in|on|at|by|for|from|with|and|or|that|was|were|is|are))$"
)
_NARROWEST_WRAP = 40


def split_sentences(text: str) -> list[tuple[int, int]]:
    """The start and exclusive end of each sentence, without the spaces around it."""
    sentences = []
    for start, end in _paragraphs(text):
        for left, right in pairwise([start, *_stops(text, start, end), end]):
            piece = text[left:right].lstrip()
            if piece:
                sentences.append((right - len(piece), right))
    return sentences


def _paragraphs(text: str) -> Iterator[tuple[int, int]]:
    """Runs of lines joined by wrapping. A heading, a list item or a table's row stands alone."""
    lines = list(_LINE.finditer(text))
    start = 0
    for at, line in enumerate(lines):
        if at + 1 == len(lines) or not _is_wrapped(text, lines, at):
            yield lines[start].start(), line.end()
            start = at + 1


def _is_wrapped(text: str, lines: list[re.Match[str]], at: int) -> bool:
    line, following = lines[at][0], lines[at + 1][0]
    gap = text[lines[at].end() : lines[at + 1].start()]
    spaced = max(gap.count("\n"), gap.count("\r")) > 1
    if _BULLET.match(following) and (
        following[0] != "-" or not following[2:3].islower() or line[-1] in ":;." or line[0] == "-"
    ):
        return False
    if following[0].islower():
        return not spaced or len(line) >= _NARROWEST_WRAP
    if spaced or (line.isupper() and _is_prose(following) and not _CONNECTIVE.search(line[-6:])):
        return False
    if _CONNECTIVE.search(line[-6:]):
        return True
    # A line was wrapped if the next word would not have fitted on it.
    margin = max(_width(near[0]) for near in lines[max(at - 2, 0) : at + 3])
    next_word = following[:40].split()[0] if following[0].isascii() else "  "
    needed = _width(line) + 1 + len(next_word)
    return margin <= 160 and needed > max(0.75 * margin, 0.6 * _NARROWEST_WRAP)


def _is_prose(line: str) -> bool:
    return sum(map(str.islower, line[:40])) > min(len(line), 40) / 2


def _width(line: str) -> int:
    """In columns: a Chinese character takes three bytes and two columns."""
    head = line[:200]
    return (len(head) + len(head.encode(errors="replace"))) // 2


def _stops(text: str, start: int, end: int) -> Iterator[int]:
    for stop in _STOP.finditer(text, start, end):
        if stop["chinese"] or _ends_sentence(text, start, stop):
            start = stop.end()
            yield start


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    following = _NEXT.match(text, stop.end())
    first = following[1] if following else ""
    if first in ",;:":
        return False
    if stop[0] != ".":
        return not first.islower()
    if stop.start() - start < 20 and _OPENING_NUMBER.fullmatch(text, start, stop.start()):
        return False
    before = text[max(start, stop.start() - 12) : stop.start()]
    word = last[0].lower() if (last := _LAST_WORD.search(before)) else ""
    if word in _NEVER_LAST or (word in _BEFORE_NUMBER and (first.isdigit() or first == "#")):
        return False
    if first.islower():
        return len(word) > 4 and "." not in word and word not in _BEFORE_NUMBER
    return "." not in word or word in ("a.m", "p.m") or len(word) > 5
