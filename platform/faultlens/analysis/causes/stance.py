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
_DISBELIEF = pattern(
    r"\b(?:not (?:believed?|credible)|no (?:evidence|indication))\b|\bno \w[^;]{0,100}"
    r"(?<!,) that (?:\w+ ){0,2}$"
)


def qualified(link: Link, site: Site) -> Link:
    """The link, marked if its sentence denies it, doubts it or only supposes it."""
    if link.cause.has(_NO_CAUSE):
        return link._replace(cause=NOTHING, status="unknown")
    helpers = tail(site.left.until(ENDS_IN_COPULA))
    harmless = link.effect.has(_NO_HARM)
    unaffected = link.effect.has(_ANY_DENIAL) and link.cause.has(_THE_EVENT)
    denied = helpers.has(NOT) or (site.kind == "leads" and site.left.has(_DISBELIEF))
    if link.status == "stated" and (denied or harmless or unaffected):
        link = link._replace(status="negated")
    # `The cause was a rule that could be misread` still tells what did happen.
    parts = (helpers,) if site.kind == "noun" else (helpers, link.cause, link.effect)
    supposed = any(part.has(MODAL) for part in parts)
    return link._replace(hypothetical=supposed)
