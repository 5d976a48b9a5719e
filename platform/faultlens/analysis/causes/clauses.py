"""The English clause or phrase on each side of a cue, found without a parser."""

import re

from faultlens.analysis.causes.links import NOTHING, Pattern, Stretch


def pattern(source: str) -> Pattern:
    """Many reports are typed in capitals, so case is ignored."""
    return re.compile(source, re.IGNORECASE)


AUXILIARY = (
    "(?:is|are|was|were|has|have|had|would|could|should|might|did|does|do)(?:n['’]t)?|"
    "can(?:not|['’]t)?|will|won['’]t|may"
)
ADVERB = r"also|then|not|never|later|still|yet|in turn|in part|most|thus|(?!\w*(?:pp|mb|ma)ly)\w+ly"
FINDING = (
    "determined|found|believed|believes?|suspected|thought|concluded|identified|discovered|"
    "confirmed|revealed|showed|indicate[sd]?|reported|stated|noted|appears?|considered|notified|"
    "suspects?|recognized|reali[sz]ed|learned|informed|observed|assum(?:ed|ption)|postulated"
)
# As far as a comma that is not inside a number or a date.
PHRASE = r"[^,]*+(?:,(?:\d| \d{4}\b)[^,]*+)*+, "
# A report's title, in capitals or between dashes, often runs straight into its first sentence.
_BREAK = r";|: | -+ |\*\*|(?-i:(?<=[\w).]) ?[ \"](?=(?:On|At|The|During|While) ))"
_NEW_SUBJECT = r"(?:the|an?|this|these|it|there|they|all|both|no)"
_SUBORDINATE = "when|while|after|until|although|whereas|if"

_CLAUSE_START = pattern(
    rf"{_BREAK}|\b(?:{FINDING})(?:(?: (?!an? |the )\w+){{0,4}}?| (?:by|to|"
    r"on) [^,;]{1,80}?),? that\b|"
    rf"\b(?:is|are|was|were|possible|credible|likely) that\b|, (?:and|so) (?={_NEW_SUBJECT} )|"
    rf"\b(?:but|however|therefore|in that|such that|as though|and then)\b|"
    rf" (?=when (?:{_NEW_SUBJECT} |\d))|"
    rf"\band (?={_NEW_SUBJECT} (?:\S+ ){{0,6}}(?:{AUXILIARY})\b)|"
    # `Staff found the pump was dry`, with no `that`.
    rf"\b(?:{FINDING}) (?={_NEW_SUBJECT} (?:(?!that |which |when |and )[^ ,]+ ){{1,10}}"
    r"(?:was|were|had)\b)"
)
# After the last comma, a subject and its verb: what came before was only the setting.
_LAST_CLAUSE = pattern(
    rf", (?={_NEW_SUBJECT} [^,]*\b(?:{AUXILIARY}|\w{{3,}}ed(?= (?:on|the|an?|to|at)\b|"
    r"\W*$))\b[^,]*(?:, ?\w*)?$)"
)
_OPENING = pattern(
    rf"^\W*(?:(?:at|on|in|with|during|upon|following|based|per|as|for|prior|since|once|before|"
    rf"subsequent|from|between|under|even|{_SUBORDINATE}|\d+|\w+(?= \d\d?, \d{{4}})|"
    rf"(?:\w+ly|also|further|thus|later|nevertheless)(?=,))\b{PHRASE})++"
)
_TIME = pattern(
    r"^(?:\W*(?:on [a-z]+ \d\d?, \d{4}|(?:at|on) (?:approximately )?\d[\d/:]++)"
    r"(?: hours| hrs)?(?: \w+ (?:daylight|standard) time)?(?: [(\[]?[ECMP][DS]?T\b[)\]]?)?)++"
)
_STATEMENT_END = pattern(rf"{_BREAK}|\((?=the [^()]* (?:is|was|are|were) )")
_CLAUSE_END = pattern(
    rf",(?! ?\d)|\b(?:which|but|however|{_SUBORDINATE}|in accordance with|such that)\b|"
    rf"\b(?:since|as) (?={_NEW_SUBJECT} (?:\S+ ){{0,6}}(?:{AUXILIARY})\b)|"
    rf"\band (?:{AUXILIARY}|{ADVERB}(?= \w+ed\b)|"
    rf"(?:\w+ed|expects|plans) (?:the|an?|to|in)|notified|declared|entered|"
    rf"{_NEW_SUBJECT} (?:\S+ ){{0,6}}(?:{AUXILIARY}))\b"
)
# In `caused B-4, the supply breaker, to trip`, the clause goes on after its aside.
_ASIDE = pattern(
    r"^(?:[^ ,;]+ ){0,14}[^ ,;]+(?:, (?!which|and|but|as )[^,;]{1,70}){1,3}?, "
    r"(?=to (?!\w+ (?:the|an?) )|being |going |(?:was|were|could|would) )"
)
# A verb that no `that` or `which` has brought in.
_OWN_VERB = pattern(
    r"^(?:(?!\b(?:that|which|who|where|what|how|as|since)\b)[^(]|\([^()]*\))+? (?="
    rf"(?:{AUXILIARY}|(?:{FINDING}) that)\b)"
)
_NEXT_ITEM = r", (?!(?:and|or|but|which|with|as|\w+ing) )"
_LIST = pattern(
    rf"^[^,;]*+(?:{_NEXT_ITEM}(?:(?!\b(?:{AUXILIARY})\b)[^,;]){{1,80}}+)+?, (?:and|or) |"
    rf"^(?:(?:the|an?) \w+|[^,;]*\ban? \w+-\w+){_NEXT_ITEM}(?!{_NEW_SUBJECT} )"
)
_HEAD = pattern(r"^(?:[\s,.:;*)\]-]|[\"“](?![\w-]{1,4}[\"”])|(?:that|and|when|the fact)\b)++")
_TAIL = pattern(
    rf"(?:[\s,.:;(\[*-]|(?<=[.\s])[\"”]|\b(?:{AUXILIARY}|{ADVERB}|(?:{FINDING})(?= to\b| that\b)|"
    rf"be|been|being|to|which|that|and|or|as|from|thereby|without|(?<=which )the|"
    rf"(?<=and )this)\b){{1,24}}+$"
)
_FACT = pattern(r"^\W*(?:the fact|that)\b")
_UNOPENED = pattern(r"[^(]*?\)")
_UNCLOSED = pattern(r"\((?=[^()]*$)")


def clause_before(left: Stretch) -> Stretch:
    """The clause that ends at a cue, less its opening time, place or circumstance."""
    aside = left.after(_UNCLOSED)
    clause = (aside if trimmed(aside) else left).after(_CLAUSE_START)
    return trimmed(without_opening(clause).after(_LAST_CLAUSE))


def without_opening(clause: Stretch) -> Stretch:
    return clause.after(_OPENING).after(_TIME)


def clause_after(right: Stretch) -> Stretch:
    """The clause that starts at a cue. The commas of a list do not end it."""
    right = right.after(_HEAD).until(_STATEMENT_END)
    if unopened := _UNOPENED.match(right.text):
        right = right[: unopened.end() - 1]
    listed = match.end() if (match := _LIST.match(right.text) or _ASIDE.match(right.text)) else 0
    return trimmed(right[: listed + len(right[listed:].until(_CLAUSE_END).text)].until(_UNCLOSED))


def phrase_after(right: Stretch) -> Stretch:
    """The same where only a noun phrase can follow: `The risk due to ice is low` ends at `ice`."""
    clause = clause_after(right)
    verb = None if right.has(_FACT) else _OWN_VERB.match(clause.text)
    return trimmed(clause[: verb.end()]) if verb else clause


def trimmed(stretch: Stretch) -> Stretch:
    stretch = stretch.after(_HEAD).until(_TAIL)
    return stretch if any(map(str.isalpha, stretch.text)) else NOTHING


def tail(left: Stretch) -> Stretch:
    """The helping words just before a cue, such as `may not have been`."""
    return left[len(left.until(_TAIL).text) :]
