"""Words, each with its place in the text and its pieces in the vocabulary.

Words are cut here and tokenized one by one, whatever the tokenizer. So no piece crosses an
entity's edge, and offsets never depend on what a tokenizer normalises away.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import regex
from tokenizers import Tokenizer, models, normalizers

_LETTER = r"[[\p{L}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}]]"
# A run of letters, through soft hyphens and joiners; a run of digits; any other visible character.
_WORD = regex.compile(
    rf"{_LETTER}(?:[\u00ad\u200c\u200d\u2060]?{_LETTER}){{0,47}}|\d{{1,16}}|[^\s\p{{Cc}}\p{{Cf}}]",
    regex.V1,
)
# Invisible characters, and lone surrogates, which a tokenizer refuses.
_UNREAD = regex.compile(r"[\p{Cf}\p{Cs}]")
_UNKNOWN = ("[UNK]", "<unk>")
_FILE = "tokenizer.json"


@dataclass(frozen=True, slots=True)
class Words:
    starts: list[int]
    ends: list[int]
    pieces: list[tuple[int, ...]]

    def __len__(self) -> int:
        return len(self.pieces)


class Vocabulary:
    """Safe to share between threads: the tokenizer's settings never change after this."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        self._tokenizer = tokenizer
        known = (tokenizer.token_to_id(token) for token in _UNKNOWN)
        self._unknown = next((index for index in known if index is not None), 0)
        self._lone_space = tokenizer.token_to_id("▁")
        self._pieces = lru_cache(maxsize=1 << 16)(self._tokenize)

        probe = tokenizer.encode("a")
        inner = [index for index, part in enumerate(probe.sequence_ids) if part is not None]
        self.opening: list[int] = probe.ids[: inner[0]]
        self.closing: list[int] = probe.ids[inner[-1] + 1 :]

    @classmethod
    def learn(cls, texts: Iterable[str]) -> "Vocabulary":
        """Whole words. Those seen once are left out, so that training meets unknown words."""
        counts = Counter(_plain(word).lower() for text in texts for word in _WORD.findall(text))
        words = ["[UNK]", *sorted(word for word, count in counts.items() if word and count > 1)]
        indices = {word: index for index, word in enumerate(words)}
        tokenizer = Tokenizer(models.WordLevel(indices, unk_token="[UNK]"))
        tokenizer.normalizer = normalizers.Sequence([normalizers.Strip(), normalizers.Lowercase()])
        return cls(tokenizer)

    @classmethod
    def load(cls, model: Path) -> "Vocabulary":
        return cls(Tokenizer.from_file(str(model / _FILE)))

    def save(self, model: Path) -> None:
        self._tokenizer.save(str(model / _FILE), pretty=False)

    def __len__(self) -> int:
        return self._tokenizer.get_vocab_size()

    def words(self, text: str) -> Words:
        starts, ends, pieces = [], [], []
        for match in _WORD.finditer(text):
            start, end = match.span()
            starts.append(start)
            ends.append(end)
            pieces.append(self._pieces(match[0], start == 0 or text[start - 1].isspace()))
        return Words(starts, ends, pieces)

    def _tokenize(self, word: str, after_space: bool) -> tuple[int, ...]:
        if not (word := _plain(word)):
            return (self._unknown,)
        ids = self._tokenizer.encode(" " * after_space + word, add_special_tokens=False).ids
        return tuple(index for index in ids if index != self._lone_space) or (self._unknown,)


def word_bounds(text: str) -> list[tuple[int, int]]:
    return [match.span() for match in _WORD.finditer(text)]


def count_words(text: str) -> int:
    return len(_WORD.findall(text))


def _plain(word: str) -> str:
    """Ligatures and full-width letters read as plain ones; punctuation keeps its form."""
    word = _UNREAD.sub("", word)
    return unicodedata.normalize("NFKC", word) if word[:1].isalnum() else word
