"""Whether an English sentence states a link, denies it, or only supposes it."""

from faultlens.analysis.causes.clauses import pattern, tail
from faultlens.analysis.causes.links import NOTHING, Link, Site
from faultlens.analysis.causes.naming import ENDS_IN_COPULA, NOT

_NO_CAUSE = pattern(r"^(?:an? )?(?:unknown|undetermined) (?:causes?|reasons?)$")
_NO_HARM = pattern(
    r"\bno (?:\w+ ){0,3}(?:injur|impact|consequence|release|damage|effect|exposure|harm|"
    r"threat|loss|risk)"
)
_ANY_DENIAL = pattern(r"^(?:(?!\bthat\b).)*\b(?:no|not)\b")
_THE_EVENT = pattern(r"^(?:this|these|the) (?:event|issue|condition|incident|occurrence)s?$")
MODAL = pattern(
    r"\b(?:could|would|can|might|if|potential(?:ly)?|postulated)\b(?! (?:not|required|needed)\b)"
)
_NONE = pattern(r"^(?:no(?![.\w-])|none\b|neither\b|nothing\b)")
_BRINGS_ABOUT = pattern(r"^(?:caus|attribut|trigger|induc|as a |result\w* from)")
_PARTICIPLE = pattern(r"ing\b")
_DOUBT = pattern(r"(?:(?:not|n['’]t) (?:believe|credible)|\bno (?:evidence|indication) that)\b")
_DISBELIEF = pattern(rf"{_DOUBT.pattern}|\bno \w[^;]{{0,100}}(?<!,) that (?:\w+ ){{0,2}}$")


def qualified(link: Link, site: Site) -> Link:
    """The link, marked if its sentence denies it, doubts it or only supposes it."""
    if link.cause.has(_NO_CAUSE):
        return link._replace(cause=NOTHING, status="unknown")
    helpers = site.left[tail(site.left.until(ENDS_IN_COPULA)).start - site.left.start :]
    if link.status == "stated" and (helpers.has(NOT) or _is_denied(link, site)):
        link = link._replace(status="negated")
    # `The cause was a rule that could be misread` still tells what did happen.
    parts = (helpers,) if site.kind == "noun" else (helpers, link.cause, link.effect)
    supposed = any(part.has(MODAL) for part in parts)
    return link._replace(hypothetical=supposed)


def _is_denied(link: Link, site: Site) -> bool:
    """`No leak was caused by the test` denies a link. `No flow due to a blockage` states one."""
    return (
        link.effect.has(_NO_HARM)
        or (link.effect.has(_ANY_DENIAL) and link.cause.has(_THE_EVENT))
        or (link.effect.has(_NONE) and site.cue.has(_BRINGS_ABOUT))
        or (site.kind == "leads" and link.cause.has(_NONE) and not site.cue.has(_PARTICIPLE))
        or site.left.has(_DISBELIEF if site.kind == "leads" else _DOUBT)
    )
