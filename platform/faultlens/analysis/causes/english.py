"""Causes in English: `A led to B`, `B was due to A` and `the cause of B was A`."""

from collections.abc import Iterator

from faultlens.analysis.causes.clauses import (
    AUXILIARY,
    FINDING,
    PHRASE,
    clause_after,
    clause_before,
    pattern,
    phrase_after,
    tail,
    without_opening,
)
from faultlens.analysis.causes.doubts import without_guesses
from faultlens.analysis.causes.links import NOTHING, Link, Site, Stretch, sites
from faultlens.analysis.causes.naming import awaits_cause, named
from faultlens.analysis.causes.stance import qualified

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
    r"|(?P<since>since(?= (?:the|this|it|there|an?|both|all|no) ))"
    r"|(?P<so>as a result(?=,)|consequently)"
    r"|(?P<leads>result(?:s|ed|ing)? in|(?:leads?|leading|led|contribut(?:ed|ing)) to"
    r"|(?<!common )(?<!single )(?<!for )(?<!for-)caus(?:e|es|ed|ing)"
    r"(?= (?!or |and |include|evaluation|analysis|determination)))"
    r")\b"
)

_FINITE = pattern(rf"\b(?:{AUXILIARY})\b")
# As far as the comma after a phrase, or after a list such as `heat, dust, and age`.
_COMMA = pattern(rf"^{PHRASE}(?:(?:[\w-]+(?: [\w-]+)?, )*(?:and|or) {PHRASE})?")
_MAY_BE_NOUN = pattern(r"^(?:results?|causes?|leads?)\b")
_BEFORE_NOUN = pattern(
    r"\b(?:the|a|test|these|sample|add|of|preliminary|initial|final|positive|negative|"
    r"(?:un)?satisfactory|lab|laboratory|inspection|analysis) $"
)
_IT_WAS_FOUND = pattern(rf"^\W*it (?:\w+ ){{1,3}}(?:{FINDING}) that\b")
_CLAUSE_OPENS = pattern(r"\b(?:and|but|that,?) $")
_AND = pattern(r"^\W*and (?!this)")
_WORD = pattern(r"\w")
_RELATIVE = pattern(r"^ *(?:that|which) ")


def links(sentence: Stretch) -> Iterator[Link]:
    pending = list(sites(sentence, _CUES))[::-1]
    link = None
    while pending:
        site = _narrowed(pending.pop(), link)
        if site.kind != "noun" and site.cue.has(_MAY_BE_NOUN) and site.left.has(_BEFORE_NOUN):
            link = None
        elif site.kind == "noun":
            # `The cause of B was due to A` is one link.
            completed = pending and pending[-1].kind == "because" and awaits_cause(site)
            link = named(site, pending.pop() if completed else None)
        elif site.kind in ("because", "since"):
            link = _explained(site)
        else:
            link = _led_to(site, link)
        if link and (sure := without_guesses(qualified(link, site), site)):
            yield sure


def _narrowed(site: Site, previous: Link | None) -> Site:
    """A chain goes on from its last part: in `Due to A, B led to C`, from B alone."""
    start = max(previous.cause.start, previous.effect.start) if previous else 0
    return site._replace(left=site.left[max(start - site.left.start, 0) :])


def _explained(site: Site) -> Link | None:
    """`B was due to A`."""
    effect = clause_before(site.left.after(_CLAUSE_OPENS))
    if not effect and not tail(site.left).has(_FINITE):
        return _fronted(site)
    in_subject = (
        not (effect.has(_FINITE) or tail(site.left).has(_FINITE))
        and site.cue.text.lower() != "because"
    )
    cause = phrase_after(site.right) if in_subject else clause_after(site.right)
    return None if site.kind == "since" else Link(site.cue, cause, effect)


def _fronted(site: Site) -> Link | None:
    """`Due to A, B`. With no comma there is no telling where A ends and B starts."""
    comma = _COMMA.match(site.right.text)
    if site.kind == "since" and not (comma and _FINITE.search(comma[0])):
        return None
    if not comma:
        cause = clause_after(site.right)
        return None if cause.has(_FINITE) else Link(site.cue, cause, NOTHING)
    cause, rest = site.right[: comma.end()], site.right[comma.end() :]
    return Link(site.cue, clause_after(cause), _main_clause(rest))


def _main_clause(rest: Stretch) -> Stretch:
    return clause_after(without_opening(rest).after(_IT_WAS_FOUND))


def _led_to(site: Site, previous: Link | None) -> Link | None:
    """`A led to B`."""
    cause, helpers = clause_before(site.left), tail(site.left)
    if site.kind == "so":
        return Link(site.cue, cause, _main_clause(site.right))
    if site.cue.has(_MAY_BE_NOUN) and not cause and not helpers.has(_WORD):
        return None
    in_subject = not cause or (helpers.has(_RELATIVE) and not cause.has(_FINITE))
    effect = phrase_after(site.right) if in_subject else clause_after(site.right)
    if previous and cause == previous.effect and helpers.has(_AND):
        cause = previous.cause  # `A caused B and led to C`
    return Link(site.cue, cause, effect)
