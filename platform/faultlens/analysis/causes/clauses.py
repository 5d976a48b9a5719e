"""The English clause or phrase on each side of a cue, found without a parser."""

import re

from faultlens.analysis.causes.links import NOTHING, Pattern, Stretch


def pattern(source: str) -> Pattern:
    """Many reports are typed in capitals, so case is ignored."""
    return re.compile(source, re.IGNORECASE)


AUXILIARY = "is|are|was|were|has|have|had|will|would|could|can|may|might|did|does|do"
ADVERB = r"also|then|not|never|later|still|yet|in turn|in part|most|thus|(?!\w*(?:pp|mb|ma)ly)\w+ly"
FINDING = (
    "determined|found|believed|believes?|suspected|thought|concluded|identified|discovered|"
    "confirmed|revealed|showed|indicate[sd]?|reported|stated|noted|appears?|considered|notified"
)
# As far as a comma that is not inside a number or a date.
PHRASE = r"[^,]*+(?:,(?:\d| \d{4}\b)[^,]*+)*+, "
# A report's title, in capitals or between dashes, often runs straight into its first sentence.
_BREAK = r";|: | -+ |\*\*|(?-i:(?<=[A-Z)]{2}) \"?(?=(?:On|At|The|During|While) ))"
_SUBORDINATE = "when|while|after|until|although|whereas|if"

_CLAUSE_START = pattern(
    rf"{_BREAK}|\b(?:{FINDING})(?: \w+){{0,4}}? that\b|, (?:and|so) (?=the |an? |this |it )|"
    rf"\b(?:but|however|therefore|in that|and then)\b| (?=when (?:the |an? |\d))|"
    rf"\band (?=(?:the|an?|this|it) (?:\S+ ){{0,6}}(?:{AUXILIARY})\b)"
)
_OPENING = pattern(
    rf"^\W*(?:(?:at|on|in|with|during|upon|following|based|per|as|for|prior|since|once|before|"
    rf"subsequent|{_SUBORDINATE}|\d+|\w+(?= \d\d?, \d{{4}})|"
    rf"(?:\w+ly|also|further|thus|later)(?=,))\b{PHRASE})++"
)
_TIME = pattern(
    r"^(?:\W*(?:on [a-z]+ \d\d?, \d{4}|(?:at|on) (?:approximately )?\d[\d/:]++)"
    r"(?: hours| \(?[ECMP][DS]?T\b\)?)?)++"
)
_CLAUSE_END = pattern(
    rf"{_BREAK}|,(?! ?\d)|\b(?:which|but|however|{_SUBORDINATE}|in accordance with)\b|"
    rf"\band (?:{AUXILIARY}|{ADVERB}(?= \w+ed\b)|"
    rf"(?:\w+ed|expects|plans) (?:the|an?|to|in)|"
    rf"(?:the|an?|this|it|all) (?:\S+ ){{0,6}}(?:{AUXILIARY}))\b"
)
_NEXT_ITEM = r", (?!(?:and|or|but|which|with|as|\w+ing) )"
_LIST = pattern(
    rf"^[^,;]*+(?:{_NEXT_ITEM}[^,;]{{1,40}}+)+?, (?:and|or) |"
    rf"^(?:(?:the|an?) \w+|[^,;]*\ban? \w+-\w+){_NEXT_ITEM}(?!the |an? )"
)
_HEAD = pattern(r"^(?:[\s,.:;*)\]-]|[\"“](?![\w-]{1,4}[\"”])|(?:that|and|when|the fact)\b)++")
_TAIL = pattern(
    rf"(?:[\s,.:;(\[*-]|(?<=[.\s])[\"”]|\b(?:{AUXILIARY}|{ADVERB}|(?:{FINDING})(?= to\b| that\b)|"
    rf"be|been|being|to|which|that|and|or|as|from|thereby|(?<=which )the|"
    rf"(?<=and )this)\b){{1,24}}+$"
)
_UNOPENED = pattern(r"[^(]*?\)")
_UNCLOSED = pattern(r"\((?=[^()]*$)")


def clause_before(left: Stretch) -> Stretch:
    """The clause that ends at a cue, less its opening time, place or circumstance."""
    aside = left.after(_UNCLOSED)
    clause = (aside if trimmed(aside) else left).after(_CLAUSE_START)
    return trimmed(clause.after(_OPENING).after(_TIME))


def clause_after(right: Stretch) -> Stretch:
    """The clause that starts at a cue. The commas of a list do not end it."""
    right = right.after(_HEAD)
    if unopened := _UNOPENED.match(right.text):
        right = right[: unopened.end() - 1]
    listed = match.end() if (match := _LIST.match(right.text)) else 0
    return trimmed(right[: listed + len(right[listed:].until(_CLAUSE_END).text)].until(_UNCLOSED))


def trimmed(stretch: Stretch) -> Stretch:
    stretch = stretch.after(_HEAD).until(_TAIL)
    return stretch if any(map(str.isalpha, stretch.text)) else NOTHING


def tail(left: Stretch) -> Stretch:
    """The helping words just before a cue, such as `may not have been`."""
    return left[len(left.until(_TAIL).text) :]
