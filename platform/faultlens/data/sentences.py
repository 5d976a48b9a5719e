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
_BULLET = re.compile(r"[•▪●◦·*#\uf0b7](?!\d)")
_ITEM = re.compile(rf"[-–o]\s|\(?{_NUMBERING}[.)]\s|[（(]?[\d一二三四五六七八九十]{{1,2}}[、）]")
_OPENING_NUMBER = re.compile(rf"\s*\(?{_NUMBERING}")
_NEXT = re.compile(r"\s*[\"'“‘(\[]*(\S?)")
_LAST_WORD = re.compile(r"[A-Za-z][A-Za-z.]*$")
_INITIALS = re.compile(r"(?<!\S)[A-Z]\.\s[A-Z]\.")
_NEVER_LAST = re.compile(r"mr|mrs|dr|st|mt|prof|vs|e\.g|i\.e|cf|approx|viz|u\.s|mfg")
_BEFORE_NUMBER = re.compile(
    "nos?|figs?|rev|refs?|sect?|para|ch|vol|pp?|eq|art|elev|el|ext|tel|reg|specs?|max|min|ca|"
    "jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec"
)
_UNFINISHED = re.compile(
    r"(?i)(?:[,，、(（]|\w-|\b(?:an|the|of|to|in|on|at|by|for|from|with|and|or|that|which|was|were|"
    r"is|are|had|has|been|because|due|when|while|after|during|(?-i:a)))$"
)
_NARROWEST_MARGIN, _WIDEST_MARGIN = 20, 160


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
    first = 0
    for at, line in enumerate(lines):
        in_list = bool(_ITEM.match(text, lines[first].start()))
        if at + 1 == len(lines) or not _runs_on(text, lines, at, in_list):
            yield lines[first].start(), line.end()
            first = at + 1


def _runs_on(text: str, lines: list[re.Match[str]], at: int, in_list: bool) -> bool:
    line, following = lines[at][0], lines[at + 1][0]
    gap = text[lines[at].end() : lines[at + 1].start()]
    spaced = max(gap.count("\n"), gap.count("\r")) > 1
    # Elsewhere `3. The pump` is as likely to be the end of `Mode 3.` as the start of an item.
    if _BULLET.match(following) or (_ITEM.match(following) and (in_list or line[-1] in ":;.：；")):
        return False
    if following[0].islower():
        return not spaced or len(line) >= 2 * _NARROWEST_MARGIN
    if _UNFINISHED.search(line, max(len(line) - 8, 0)):
        return not spaced or len(line) >= 2 * _NARROWEST_MARGIN
    if spaced or line[-1] in ":：" or (line.isupper() and line[-1] != "." and _is_prose(following)):
        return False
    if line.startswith(("The ", "THE ")) and not _ITEM.match(following):
        return True
    # A line was wrapped if the next word would not have fitted on it.
    margin = max(_width(near[0]) for near in lines[max(at - 2, 0) : at + 3])
    needed = _width(line) + 1 + (len(following[:40].split()[0]) if following[0].isascii() else 1)
    return margin <= _WIDEST_MARGIN and needed > 0.75 * max(margin, _NARROWEST_MARGIN)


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
        return not first.islower() and not (stop[0] == ".)" and first.isdigit())
    if stop.start() - start < 20 and _OPENING_NUMBER.fullmatch(text, start, stop.start()):
        return False
    before = text[max(start, stop.start() - 12) : stop.start()]
    word = last[0].lower() if (last := _LAST_WORD.search(before)) else ""
    numbers = _BEFORE_NUMBER.fullmatch(word)
    if _NEVER_LAST.fullmatch(word) or (numbers and (first.isdigit() or first == "#")):
        return False
    if len(word) == 1 and _INITIALS.search(text, max(start, stop.start() - 5), stop.end() + 3):
        return False
    if first.islower():
        return len(word) > 4 and "." not in word and not numbers
    return "." not in word or word in ("a.m", "p.m") or len(word) > 5
