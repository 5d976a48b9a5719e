"""English sentences about `the cause`: what it was, or that it is unknown."""

from faultlens.analysis.causes.clauses import (
    ADVERB,
    AUXILIARY,
    FINDING,
    clause_after,
    clause_before,
    pattern,
    trimmed,
)
from faultlens.analysis.causes.links import NOTHING, Link, Site, Stretch

_COPULA = pattern(
    rf"(?:^| )(?:(?:{AUXILIARY}|appears?|remains?)\b)"
    rf"(?: (?:{AUXILIARY}|{ADVERB}|{FINDING}|be|been|to|as|that)\b)*+"
)
_OF = pattern(r"^ (?:of|for)\b")
ENDS_IN_COPULA = pattern(
    r"\b(?:(?:is|was|were|are)(?: not|n['’]t)?|be|been|(?:ruled out |(?<!well ))as) "
    r"(?:the|an?) (?:most )?(?:\w+ )?$"
)
_UNKNOWN = pattern(
    r"^\W*(?:at this time |yet |currently )?(?:un(?:known|determined|clear|identified)|"
    r"(?:under|being|pending) (?:\w+ )?(?:investigat|review|evaluat|determin|research)|"
    r"investigated)"
)
_KNOWN = pattern(r"\b(?:known|determined|identified|found|established|understood)\b")
_SEEKING = pattern(
    r"\b(?:investigating|evaluating|(?<!while )troubleshooting|determining|"
    r"investigation (?:into|of)|"
    r"(?:to|not) (?:yet )?(?:determine|identify|investigate|find|know)d?) (?:the |a )?$"
)
_ANSWERED = pattern(rf"\b(?:{FINDING}) (?:that|the|an?)\b")
_PAST = pattern(r"\b(?:was|were) (?!unable)")
NOT = pattern(r"\b(?:not(?! only)|never|cannot|without|unlikely|ruled out)\b|n['’]t\b")
_EQUALS = pattern(rf"\b(?:is|was|are|were|be|been|as|that)(?:n['’]t)?(?: (?:{ADVERB}))*$")
_PARTICIPLE = pattern(
    r"^ (?:further )?(?:\w+ed|known|understood)(?: (?:and|by|in|on|to|at|during|with)\b|\W*$)"
)
_NEXT_TASK = pattern(
    r",(?! ?\d)| and (?:to |(?:\w+ ){0,2}corrective |develop |repair |make )| "
    rf"(?:{FINDING})(?= that| the| an?\b)"
)


def awaits_cause(site: Site) -> bool:
    copula = _COPULA.search(site.right.text)
    return copula is not None and not trimmed(site.right[copula.end() :])


def named(site: Site, completion: Site | None) -> Link | None:
    """`The cause of B was A`, `A was the cause of B`, and the ways to say that it is unknown."""
    copula = _COPULA.search(site.right.text)
    subject = site.right[: copula.start()] if copula else site.right
    effect = clause_after(subject.after(_OF).until(_NEXT_TASK)) if subject.has(_OF) else NOTHING
    if site.left.has(ENDS_IN_COPULA):
        return Link(site.cue, clause_before(site.left.until(ENDS_IN_COPULA)), effect)
    unknown = Link(site.cue, NOTHING, effect, "unknown")
    if site.left.has(_SEEKING):
        return None if site.left.has(_PAST) or subject.has(_ANSWERED) else unknown
    rest = site.right[copula.end() :] if copula else site.right
    if rest.has(_UNKNOWN) or site.right.has(_UNKNOWN):
        return unknown
    if not copula or (subject and not effect):
        return None
    denied = bool(NOT.search(copula[0]))
    if _KNOWN.search(site.right.text, copula.start(), copula.end() + 12) and denied:
        return unknown
    if not completion and not _is_equation(copula[0], rest):
        return None
    cause = clause_after(completion.right if completion else rest)
    return Link(site.cue, cause, effect, "negated" if denied else "stated") if cause else None


def _is_equation(copula: str, rest: Stretch) -> bool:
    """`The cause was corrosion` names it. `The cause was corrected` does not."""
    return bool(_EQUALS.search(copula)) and not rest.has(_PARTICIPLE)
