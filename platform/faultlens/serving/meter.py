"""What an ingress counts for the ledger. No label comes from a caller."""

import time
from collections.abc import Container, Iterable

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from faultlens.core.results import Analysis
from faultlens.serving.ledger import Entries

# As nginx and Ray name a request whose caller left before the answer.
_ABANDONED = 499


class Meter:
    def __init__(self) -> None:
        self._entries = Entries()

    def request(self, route: str, status: int, seconds: float) -> None:
        self._entries.requests.append((route, status, seconds))

    def analyses(self, analyses: Iterable[Analysis]) -> None:
        for analysis in analyses:
            for task, ref in analysis.models:
                if ref:
                    self._entries.sentences[task, ref] += len(analysis.sentences)
            if ref := analysis.models.causal:
                decided = (s.causal.decision for s in analysis.sentences if s.causal)
                self._entries.decisions.update((ref, decision) for decision in decided)

    def take(self) -> Entries | None:
        """All that was counted since the last call, if anything was."""
        entries, self._entries = self._entries, Entries()
        return entries if entries.requests or entries.sentences else None


class Metered:
    def __init__(self, app: ASGIApp, meter: Meter, routes: Container[str]) -> None:
        self._app, self._meter, self._routes = app, meter, routes

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        route = scope["path"] if scope["path"] in self._routes else "other"
        status, began = _ABANDONED, time.perf_counter()

        async def noting(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            return await self._app(scope, receive, noting)
        finally:
            self._meter.request(route, status, time.perf_counter() - began)
