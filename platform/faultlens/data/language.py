"""Which language a corpus is in, and whether a model of that language can read a sentence."""

import re
import unicodedata
from collections.abc import Iterable

import regex

from faultlens.core.document import Language

_HAN = regex.compile(r"\p{Han}")
_LATIN_WORD = regex.compile(r"\p{Latin}+")
_OTHER_LETTER = regex.compile(r"[\p{L}--[\p{Latin}\p{Han}\p{Common}]]", regex.V1)
_KANA = regex.compile(r"[\p{Hiragana}\p{Katakana}]")
_NAMES = {"en": "English", "zh": "Chinese"}


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_ENGLISH = _words(
    "the of and to was were is are be been by with for from that this it at on not had has have "
    "which due during after when or will did its their no as"
)
# Function words of German, Dutch, French, Spanish, Portuguese, Italian, Swedish, Finnish, Polish,
# Czech, Turkish and Indonesian, less any that is an English word or a common plant abbreviation.
_FOREIGN = _words(
    "der das und ist wurde wurden wegen nicht ein eine einer eines einem einen durch mit von für "
    "auf aus dem des den im zu zum zur nach bei sich wird aufgrund infolge "
    "het een werd niet voor naar zijn wordt "
    "le les une est été du au dans pour sur avec qui que à pas sont "
    "de la el los las una por fue con se debido en un y "
    "uma foi não em ao da pela pelo devido com "
    "il della dello di è che alla nel gli una stato stata "
    "och att på av är ett för inte som ja oli että ei vuoksi "
    "się nie przez został została powodu że byl byla bylo kvůli "
    "ve bir için nedeniyle ile yang dan karena tidak dari"
)
_CLEAN_TOKEN = regex.compile(
    r"[^\p{L}\d]*+(?:(?:\p{Lu}?\p{Ll}++|[\p{Lu}\d]++\p{Ll}*+)(?:[-/'’.,:()&_\[\]°#+]++|$|[^\p{L}\d]++$))*+"
)
_NOISE = re.compile(r"\b[b-df-hj-np-tv-xz]{5,}\b|[~^|\\{}$;@]\W|\W[~^|\\{}]")
_DEBRIS = regex.compile(r"[\ufffd\p{Co}\p{Cc}--\s]|\(cid:\d+\)|[ÃÂâ][\x80-\xbf€]", regex.V1)


def language_of(texts: Iterable[str]) -> Language:
    """Chinese if its characters outnumber the words in Latin letters."""
    balance = 0
    for text in texts:
        head = text[:200]
        balance += len(_HAN.findall(head)) - len(_LATIN_WORD.findall(head))
    return "zh" if balance > 0 else "en"


def unreadable(text: str, language: Language) -> str | None:
    """Why a model of this language cannot read the sentence, or `None` if it can."""
    # An accent saved as a character of its own would cut its word in two.
    text = unicodedata.normalize("NFC", text[:2000])
    words = _LATIN_WORD.findall(text)
    han = other = 0
    if not text.isascii():
        han, other = len(_HAN.findall(text)), len(_OTHER_LETTER.findall(text))
    reads = f"the model reads {_NAMES[language]}"
    if other >= 4 and (other > han + 2 * len(words) or 5 * len(_KANA.findall(text)) > han + other):
        return f"the text is in another script, and {reads}"
    if language == "en" and han >= 2 and han > len(words) / 2:
        return f"the text is Chinese, and {reads}"
    if _is_garbled(text, han):
        return "the text looks garbled, as by poor OCR or a wrong encoding"
    lowered = [word.lower() for word in words]
    english = sum(word in _ENGLISH for word in lowered)
    if language == "zh":
        prose = english or sum(word.islower() and len(word) > 2 for word in words) >= 2
        foreign = prose and len(words) >= 3 and 4 * han < len(words)
    else:
        hints = {word for word in lowered if word in _FOREIGN or not word.isascii()}
        foreign = len(hints) >= max(2, 2 * english + 1, len(set(lowered)) / 8)
    return f"the text is in another language, and {reads}" if foreign else None


def _is_garbled(text: str, han: int) -> bool:
    debris = sum(map(len, _DEBRIS.findall(text)))
    if debris >= 4 and debris > len(text) / 6:
        return True
    tokens = text.split()
    if han or len(tokens) < 3:
        return False
    odd = sum(1 for token in tokens if not _CLEAN_TOKEN.fullmatch(token) or _NOISE.search(token))
    return odd >= 3 and odd > 0.3 * len(tokens)
