"""Errors that are the user's to fix."""

from collections.abc import Iterable
from difflib import get_close_matches


class FaultlensError(Exception):
    """A mistake in what was asked for. The message gives the place, the value and the remedy."""


def unknown(kind: str, value: str, known: Iterable[str]) -> FaultlensError:
    """The error for a name that is not among `known`, with the likeliest intention."""
    names = sorted(known)
    hint = "".join(f" Did you mean {name!r}?" for name in get_close_matches(value, names, n=1))
    return FaultlensError(f"Unknown {kind} {value!r}.{hint} Choose from: {', '.join(names)}.")
