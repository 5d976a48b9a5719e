"""How much work an ingress takes on.

It refuses the rest itself. Behind Serve's own limit, probes and scrapes would wait in the same
queue as reports, and no refusal would be counted.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from starlette.exceptions import HTTPException
from starlette.types import ASGIApp, Receive, Scope, Send

from faultlens.serving.failures import busy, response

MAX_REQUESTS = 64
# Long requests have a limit of their own, which bounds memory and never shuts a short one out.
LONG_CHARACTERS = 100_000
MAX_LONG_REQUESTS = 4


class Seats:
    def __init__(self, count: int) -> None:
        self._free = count

    @contextmanager
    def taken(self) -> Iterator[None]:
        if not self._free:
            raise busy()
        self._free -= 1
        try:
            yield
        finally:
            self._free += 1


class Admission:
    """Refuses before the body is parsed. A GET is little work, and always gets in."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._seats = app, Seats(MAX_REQUESTS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] == "GET":
            return await self._app(scope, receive, send)
        try:
            with self._seats.taken():
                return await self._app(scope, receive, send)
        except HTTPException as refusal:
            return await response(refusal)(scope, receive, send)
