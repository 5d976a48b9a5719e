"""Tagged tokens as text and spans, in BIO, IOB1, IO, BIOES, BILOU or BMES."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

from faultlens.core.document import Span
from faultlens.data.findings import BadRecord, Finding

TAG = re.compile(r"[Oo]|[BIMESLUbimeslu][-_]\S.*")
CHINESE = re.compile("[\u3000-\u303f\u3400-\u9fff\uf900-\ufaff\uff00-\uffef\U00020000-\U0003ffff]")


def join_tokens(tokens: Sequence[str], by_character: bool) -> tuple[str, Sequence[int]]:
    """The text, and where each token starts in it. Chinese has no spaces between its words."""
    text = "".join(tokens)
    chinese = CHINESE.search(text)
    if len(text) == len(tokens) and (by_character or chinese) and all(tokens):
        return text, range(len(tokens))
    pieces = [
        token if chinese and not _are_words(token, following) else token + " "
        for token, following in pairwise(tokens)
    ]
    return "".join([*pieces, *tokens[-1:]]), [0, *accumulate(map(len, pieces))]


def _are_words(left: str, right: str) -> bool:
    seam = left[-1:] + right[:1]
    return seam.isascii() and seam.isalnum() and len(left + right) > 2


class TagDecoder:
    """Reads one file's tags. Every scheme follows the same rule, so none has to be named."""

    def __init__(self) -> None:
        self._begun = 0
        self._opened_inside: list[int] = []

    def spans(
        self, tokens: Sequence[str], starts: Sequence[int], tags: Sequence[str], line: int
    ) -> list[Span]:
        if len(tags) != len(tokens):
            raise BadRecord("does not have one tag for each token")
        found: list[list[int]] = []
        labels: list[str] = []
        open_at = -1
        for at, tag in enumerate(tags):
            if tag == "O" or tag == "o":
                continue
            prefix, label = _parse(tag)
            if prefix in "IMEL" and at == open_at and label == labels[-1]:
                found[-1][1] = at
            else:
                found.append([at, at])
                labels.append(label)
                if prefix in "IMEL":
                    self._opened_inside.append(line)
                else:
                    self._begun += 1
            open_at = at + 1 if prefix in "BIM" else -1
        return [
            Span(starts[first], starts[last] + len(tokens[last]), label)
            for (first, last), label in zip(found, labels, strict=True)
        ]

    def repairs(self, source: str) -> Iterator[Finding]:
        """Opening with `I-` is the rule in IOB1 and IO, and a slip where most open with `B-`."""
        if len(self._opened_inside) <= self._begun:
            reason = "an entity opens with an inside or end tag, which was read as its start"
            yield from (Finding("repaired", reason, source, line) for line in self._opened_inside)


@lru_cache(maxsize=4096)
def _parse(tag: str) -> tuple[str, str]:
    if TAG.fullmatch(tag):
        return tag[0].upper(), tag[2:]
    if tag.isidentifier() and tag.isupper() and len(tag) > 1:
        return "I", tag
    raise BadRecord("has a tag that is neither O nor like B-Type")
