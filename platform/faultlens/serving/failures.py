"""Failures as callers and logs see them: never with their message, which may quote a report."""

import logging
import traceback

from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

RETRY_AFTER_SECONDS = 1

_log = logging.getLogger("ray.serve")


def busy() -> HTTPException:
    return _passing(429, "The server is busy. Try again.")


def unavailable() -> HTTPException:
    return _passing(503, "A part of the server is starting. Try again.")


def _passing(status: int, detail: str) -> HTTPException:
    return HTTPException(status, detail, {"Retry-After": str(RETRY_AFTER_SECONDS)})


def response(error: HTTPException) -> JSONResponse:
    """For middleware, which is outside the app's own handlers."""
    return JSONResponse({"detail": error.detail}, error.status_code, error.headers)


def log_failure(what: str, error: BaseException) -> None:
    frames = "".join(traceback.format_tb(error.__traceback__))
    _log.error("%s raised %s at:\n%s", what, type(error).__name__, frames)


class Answered:
    """Gives `otherwise` to a request that the app ends with no answer, and logs what it raised."""

    def __init__(self, app: ASGIApp, otherwise: HTTPException) -> None:
        self._app, self._otherwise = app, otherwise

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = False

        async def noting(message: Message) -> None:
            nonlocal started
            started = True
            await send(message)

        try:
            await self._app(scope, receive, noting)
        except Exception as error:
            log_failure("A request", error)
        if scope["type"] == "http" and not started:
            await response(self._otherwise)(scope, receive, send)
