"""The model that answers for a reference: its live version, or the last one that would load."""

import logging
import time
from collections.abc import Callable

from faultlens.inference.model import Model
from faultlens.store.registry import Registry, Version

_RETRY_SECONDS = 60

_log = logging.getLogger("ray.serve")


class Follower:
    def __init__(self, registry: Registry, ref: str, load: Callable[[Version], Model]) -> None:
        self._registry, self._ref, self._load = registry, ref, load
        self._refused, self._retry_at = "", 0.0
        self._reported = ""
        self.model = self._first()

    @property
    def pinned(self) -> bool:
        return self.model.ref == self._ref

    def refresh(self) -> str | None:
        """Change to the live version. Gives its reference if it was tried and would not load."""
        try:
            live = self._registry.resolve(self._ref)
        except Exception as error:
            self._report(f"Cannot look up {self._ref}: {error}")
            return None
        if live.ref == self.model.ref:
            return None
        if live.ref == self._refused and time.monotonic() < self._retry_at:
            return None
        try:
            self.model = self._load(live)
        except Exception as error:
            self._report(f"Cannot load {live.ref}: {error}")
            self._refused, self._retry_at = live.ref, time.monotonic() + _RETRY_SECONDS
            return live.ref
        return None

    def _first(self) -> Model:
        """A replica that starts after a bad promotion must answer as those before it do."""
        live = self._registry.resolve(self._ref)
        try:
            return self._load(live)
        except Exception:
            earlier = [] if live.ref == self._ref else self._registry.history(self._ref)[:-1]
            for number in reversed(earlier):
                try:
                    return self._load(self._registry.version(self._ref, number))
                except Exception as error:
                    _log.error("Cannot load %s:%s: %s", self._ref, number, error)
            raise

    def _report(self, problem: str) -> None:
        if problem != self._reported:
            _log.error("Still serving %s. %s", self.model.ref, problem)
        self._reported = problem
