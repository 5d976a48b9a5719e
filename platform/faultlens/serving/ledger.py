"""The deployment that adds up every replica's counts, so that any scrape sees them all.

Ray's own metrics need Ray's token and a port on each node, and end with the replica that made them.
"""

import collections
from dataclasses import dataclass, field

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Histogram,
    disable_created_metrics,
    generate_latest,
)

_SECONDS = (0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300)
# What an ingress keeps while the ledger cannot be reached.
_MAX_REQUESTS = 100_000


@dataclass
class Entries:
    """What a replica has counted since it last reported."""

    requests: collections.deque[tuple[str, int, float]] = field(
        default_factory=lambda: collections.deque(maxlen=_MAX_REQUESTS)
    )
    """Route, status and seconds."""
    sentences: collections.Counter[tuple[str, str]] = field(default_factory=collections.Counter)
    """By task and model."""
    decisions: collections.Counter[tuple[str, str]] = field(default_factory=collections.Counter)
    """By model and decision."""


class Ledger:
    def __init__(self) -> None:
        disable_created_metrics()
        self._registry = CollectorRegistry()
        self._requests = self._counter("requests", "Requests answered.", "route", "status")
        self._seconds = Histogram(
            "faultlens_request_seconds",
            "Time in the ingress, of the requests that succeeded.",
            ["route"],
            buckets=_SECONDS,
            registry=self._registry,
        )
        self._sentences = self._counter("sentences", "Sentences answered.", "task", "model")
        self._decisions = self._counter("decisions", "Causal decisions.", "model", "decision")
        self._refusals = self._counter("load_failures", "Failed loads of a live version.", "model")

    async def add(self, entries: Entries) -> None:
        for route, status, seconds in entries.requests:
            self._requests.labels(route, status).inc()
            # Refusals are quick, and would make an overloaded server look fast.
            if status < 400:
                self._seconds.labels(route).observe(seconds)
        for labels, count in entries.sentences.items():
            self._sentences.labels(*labels).inc(count)
        for labels, count in entries.decisions.items():
            self._decisions.labels(*labels).inc(count)

    async def load_failed(self, ref: str) -> None:
        self._refusals.labels(ref).inc()

    async def exposition(self) -> bytes:
        return generate_latest(self._registry)

    def _counter(self, name: str, description: str, *labels: str) -> Counter:
        return Counter(f"faultlens_{name}", description, labels, registry=self._registry)
