"""Causes in English: `A led to B`, `B was due to A` and `the cause of B was A`."""

from collections.abc import Iterator

from faultlens.analysis.causes.clauses import (
    ADVERB,
    AUXILIARY,
    FINDING,
    PHRASE,
    clause_after,
    clause_before,
    pattern,
    tail,
    trimmed,
)
from faultlens.analysis.causes.links import NOTHING, Link, Site, Stretch, sites

_BECAUSE = (
    "due to|owing to|because(?: of)?|(?:as )?(?:a|the) (?:direct )?(?:result|consequence) of|"
    "(?:caused|triggered|induced) by|(?:result|stem)(?:s|ed|ing|med|ming)? from|"
    "(?:attribut(?:ed|able)|traced(?: back)?) to"
)
_KINDS = (
    "root|direct|apparent|probable|likely|exact|specific|actual|definitive|primary|immediate|"
    "underlying|contributing"
)
_CUES = pattern(
    rf"\b(?:(?P<noun>(?:(?:{_KINDS}) |(?<=\bthe )|(?<=\bno ))causes?|reason(?= for\b)"
    rf"|causes?(?= (?:of|for|{AUXILIARY}|unknown|appears|remains)\b))"
    rf"|(?P<because>{_BECAUSE})"
    r"|(?P<since>since(?= (?:the|this|it|there|an?|both|no) ))"
    r"|(?P<so>as a result(?=,)|consequently)"
    r"|(?P<leads>result(?:s|ed|ing)? in|(?:leads?|leading|led|contribut(?:ed|ing)) to"
    r"|(?<!common )(?<!for )(?<!for-)caus(?:e|es|ed|ing)(?= ))"
    r")\b"
)

_COPULA = pattern(
    rf"(?:^| )(?:(?:{AUXILIARY}|appears?|remains?)\b)"
    rf"(?: (?:{AUXILIARY}|{ADVERB}|{FINDING}|be|been|to|as|that)\b)*+"
)
_OF = pattern(r"^ (?:of|for)\b")
_ENDS_IN_COPULA = pattern(
    r"\b(?:is|was|were|are|be|been|(?<!well )as) (?:the|an?) (?:most )?(?:\w+ )?$"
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
_PAST = pattern(r"\b(?:was|were) (?!unable)")
_NO_CAUSE = pattern(r"^(?:an? )?(?:unknown|undetermined) (?:causes?|reasons?)$")
_NOT = pattern(r"\b(?:not|never)\b|\bcannot\b")
_NO = pattern(r"^no\b")
_NO_HARM = pattern(
    r"\bno (?:\w+ ){0,3}(?:injur|impact|consequence|release|damage|effect|exposure|harm|threat)"
)
_ANY_DENIAL = pattern(r"\b(?:no|not)\b")
_THE_EVENT = pattern(r"^(?:this|these|the) (?:event|issue|condition|incident|occurrence)s?$")
_MODAL = pattern(r"\b(?:could|would|can|might|if|potential(?:ly)?|postulated)\b(?! not\b)")
_FINITE = pattern(rf"\b(?:{AUXILIARY})\b")
_COMMA = pattern(f"^{PHRASE}")
_BEFORE_NOUN = pattern(r"\b(?:the|a|test|these|sample|add|of) $")
_CLAUSE_OPENS = pattern(r"(?:, (?:and|but)|\bthat,?) $")
_AND = pattern(r"^\W*and (?!this)")
_THAT = pattern(r"^\W*that ")
# In words. After a longer clause, there is no telling what `that caused` refers to.
_LONGEST_ANTECEDENT = 9
_DISBELIEF = pattern(r"\b(?:not believed?|no (?:evidence|indication))\b")
_EQUALS = pattern(rf"\b(?:is|was|are|were|be|been|as|that)(?: (?:{ADVERB}))*$")
_PARTICIPLE = pattern(r"^ (?:\w+ed|known|understood)(?: (?:and|by|in|on|to|at|during|with)\b|\W*$)")


def links(sentence: Stretch) -> Iterator[Link]:
    pending = list(sites(sentence, _CUES))[::-1]
    link = None
    while pending:
        site = _narrowed(pending.pop(), link)
        if site.kind == "noun":
            # `The cause of B was due to A` is one link.
            completed = pending and pending[-1].kind == "because" and _awaits_cause(site)
            link = _named(site, pending.pop() if completed else None)
        elif site.kind in ("because", "since"):
            link = _explained(site)
        else:
            link = _led_to(site, link)
        if link:
            yield _qualified(link, site)


def _narrowed(site: Site, previous: Link | None) -> Site:
    """A chain goes on from its last part: in `Due to A, B led to C`, from B alone."""
    start = max(previous.cause.start, previous.effect.start) if previous else 0
    return site._replace(left=site.left[max(start - site.left.start, 0) :])


def _explained(site: Site) -> Link | None:
    """`B was due to A`, or with the cue first, `Due to A, B`."""
    effect = clause_before(site.left.after(_CLAUSE_OPENS))
    if effect or tail(site.left).has(_FINITE):
        return None if site.kind == "since" else Link(site.cue, clause_after(site.right), effect)
    comma = _COMMA.match(site.right.text)
    if site.kind == "since" and not (comma and _FINITE.search(comma[0])):
        return None
    effect = clause_after(site.right[comma.end() :]) if comma else NOTHING
    return Link(site.cue, clause_after(site.right), effect)


def _led_to(site: Site, previous: Link | None) -> Link | None:
    """`A led to B`."""
    if site.left.has(_BEFORE_NOUN):
        return None
    cause, helpers = clause_before(site.left), tail(site.left)
    if previous and cause == previous.effect and helpers.has(_AND):
        cause = previous.cause  # `A caused B and led to C`
    elif helpers.has(_THAT) and cause.text.count(" ") >= _LONGEST_ANTECEDENT:
        cause = NOTHING
    return Link(site.cue, cause, clause_after(site.right))


def _awaits_cause(site: Site) -> bool:
    copula = _COPULA.search(site.right.text)
    return copula is not None and not trimmed(site.right[copula.end() :])


def _named(site: Site, completion: Site | None) -> Link | None:
    """`The cause of B was A`, `A was the cause of B`, and the ways to say that it is unknown."""
    copula = _COPULA.search(site.right.text)
    subject = site.right[: copula.start()] if copula else site.right
    effect = clause_after(subject.after(_OF)) if subject.has(_OF) else NOTHING
    if site.left.has(_ENDS_IN_COPULA):
        return Link(site.cue, clause_before(site.left.until(_ENDS_IN_COPULA)), effect)
    unknown = Link(site.cue, NOTHING, effect, "unknown")
    if site.left.has(_SEEKING):
        return None if site.left.has(_PAST) else unknown
    rest = site.right[copula.end() :] if copula else site.right
    if rest.has(_UNKNOWN) or site.right.has(_UNKNOWN):
        return unknown
    if not copula or (subject and not effect):
        return None
    denied = bool(_NOT.search(copula[0]))
    if _KNOWN.search(site.right.text, copula.start(), copula.end() + 12) and denied:
        return unknown
    if not completion and not _is_equation(copula[0], rest):
        return None
    cause = clause_after(completion.right if completion else rest)
    return Link(site.cue, cause, effect, "negated" if denied else "stated") if cause else None


def _is_equation(copula: str, rest: Stretch) -> bool:
    """`The cause was corrosion` names it. `The cause was corrected` does not."""
    return bool(_EQUALS.search(copula)) and not rest.has(_PARTICIPLE)


def _qualified(link: Link, site: Site) -> Link:
    """The link, marked if its sentence denies it, doubts it or only supposes it."""
    if link.cause.has(_NO_CAUSE):
        return link._replace(cause=NOTHING, status="unknown")
    helpers = tail(site.left.until(_ENDS_IN_COPULA))
    harmless = link.effect.has(_NO_HARM) or (site.kind == "leads" and link.effect.has(_NO))
    unaffected = link.effect.has(_ANY_DENIAL) and link.cause.has(_THE_EVENT)
    denied = helpers.has(_NOT) or (site.kind == "leads" and site.left.has(_DISBELIEF))
    if link.status == "stated" and (denied or harmless or unaffected):
        link = link._replace(status="negated")
    supposed = any(part.has(_MODAL) for part in (helpers, link.cause, link.effect))
    return link._replace(hypothetical=supposed)
