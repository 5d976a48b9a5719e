"""English parts that the rules cannot place reliably, and so leave empty."""

from faultlens.analysis.causes.clauses import AUXILIARY, FINDING, pattern, tail
from faultlens.analysis.causes.links import NOTHING, Link, Site, Stretch
from faultlens.analysis.causes.stance import MODAL

# A rule for reporting, quoted: `any event or condition that resulted in`.
_RULE = pattern(
    r"\b(?:(?:any|an) (?:event|operation) or condition|any (?:event|condition)|cause or condition)"
    r"(?: that| which)?(?: \w+){0,2} $"
)
_PAPERWORK = pattern(r"\b(?:report(?:able)?|being reported|notif\w+)\b")
_VERB = pattern(rf"\b(?:{AUXILIARY})\b")
_AND = pattern(r"^\W*and (?!this)")
_THAT = pattern(r"^\W*that ")
_WHICH = pattern(r"^\W*which ")
_PARTICIPLE = pattern(r"^(?:(?:caused|triggered|induced) by|(?:resulting|stemming) from)")
_FRAME = pattern(rf"\b(?:{FINDING}|report\w*|requires?)\b")
# A second clause inside, or a setting with no comma to show where it ends.
_TANGLED = pattern(
    rf"^(?:during|while|when|with|after|upon|following) |^(?:{AUXILIARY}) |\S (?:when|which) |"
    rf"\b(?:{AUXILIARY})\b.*\w, (?:the|an?|it) |^[^(]*\)"
)
# In words. After more, there is no telling which of them the cue refers to.
_LONGEST_NOUN, _LONGEST_CLAUSE = 9, 14


def without_guesses(link: Link, site: Site) -> Link | None:
    """Only the part before the cue is in doubt: nothing marks where that one starts."""
    if site.left.has(_RULE):
        return None
    if site.kind == "leads" and _is_unclear(link.cause, site):
        return link._replace(cause=NOTHING)
    effect_first = site.kind == "because" and link.effect.start < site.cue.start
    if effect_first and _is_unclear(link.effect, site):
        # With no effect beside it, the reason for a report would pass for the cause of a failure.
        return None if link.effect.has(_PAPERWORK) else link._replace(effect=NOTHING)
    return link


def _is_unclear(part: Stretch, site: Site) -> bool:
    helpers, words = tail(site.left), len(part.text.split())
    follows_noun = helpers.has(_THAT) or (site.cue.has(_PARTICIPLE) and not helpers.has(_VERB))
    return (
        part.has(_TANGLED)
        or (follows_noun and (words > _LONGEST_NOUN or part.has(_FRAME)))
        or (helpers.has(_WHICH) and (words > _LONGEST_CLAUSE or part.has(_FRAME)))
        or (helpers.has(_AND) and (part.has(MODAL) or helpers.has(MODAL)))
    )
