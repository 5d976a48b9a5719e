"""Recall on a user's own reports, from people's answers about sentences drawn at random.

Every sentence is as likely to be drawn as any other. The causal ones among those drawn are then a
random sample of all causal sentences, and the share of them that was flagged estimates recall.
Drawing without replacement only makes the binomial interval safer.
"""

from typing import Annotated

from pydantic import BaseModel, Field

from faultlens.core.config import Config

ENOUGH = 20
"""With fewer causal sentences, even a perfect record leaves recall anywhere above 82%."""

_Count = Annotated[int, Field(ge=0, le=10**9)]


class Tally(Config):
    found: _Count
    """Causal, and flagged."""
    missed: _Count
    skipped_flagged: _Count = 0
    skipped_unflagged: _Count = 0
    complete: bool = False
    """Whether every sentence was drawn, so that nothing is left to chance."""


class Recall(BaseModel):
    estimate: float | None = None
    interval: tuple[float, float] | None = None
    """95%."""
    needed: int = 0
    """How many more causal sentences it takes before there is an estimate."""


def recall(tally: Tally) -> Recall:
    """Skipped sentences are the hard ones, so each end of the interval assumes its worst case."""
    causal = tally.found + tally.missed
    if not causal or (causal < ENOUGH and not tally.complete):
        return Recall(needed=ENOUGH - causal)
    least = _least(tally.found, tally.missed + tally.skipped_unflagged, tally.complete)
    most = 1 - _least(tally.missed, tally.found + tally.skipped_flagged, tally.complete)
    return Recall(estimate=tally.found / causal, interval=(least, most))


def _least(these: int, others: int, complete: bool) -> float:
    """The low end of the share of `these`, by Clopper and Pearson."""
    from scipy.special import betaincinv

    if complete or not these:
        return these / (these + others)
    return float(betaincinv(these, others + 1, 0.025))
