"""Who may call the server. It sits inside the app, so it holds however that was started."""

import hashlib
import hmac
import os
from collections.abc import Container
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 8 << 20
UPLOAD = "/page/file"
MAX_UPLOAD_BYTES = 32 << 20


def api_key() -> str | None:
    return os.environ.get("FAULTLENS_API_KEY") or None


def digest(key: str) -> str:
    """Ray shows a deployment's arguments, so it is given this and never the key."""
    return hashlib.sha256(key.encode()).hexdigest()


def is_loopback(host: str | None) -> bool:
    try:
        address = ip_address(host or "")
    except ValueError:
        return host == "localhost"
    return (getattr(address, "ipv4_mapped", None) or address).is_loopback


class Guard:
    def __init__(self, app: ASGIApp, key_digest: str | None, public: Container[str]) -> None:
        """The `public` paths need no key: they hold the page that asks for it."""
        self._app, self._key_digest, self._public = app, key_digest, public

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and (refusal := self._refusal(scope)):
            status, detail = refusal
            challenge = {"WWW-Authenticate": "Bearer"} if status == 401 else None
            return await JSONResponse({"detail": detail}, status, challenge)(scope, receive, send)
        received = 0

        async def limited() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if refusal := _too_large(scope, received):
                raise HTTPException(*refusal)
            return message

        return await self._app(scope, limited, send)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        if scope["path"] == "/healthz":
            return None
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if self._key_digest:
            given = headers.get("authorization", "").partition(" ")[2]
            public = scope["method"] == "GET" and scope["path"] in self._public
            if not (public or hmac.compare_digest(digest(given), self._key_digest)):
                return 401, "Send the server's API key as `Authorization: Bearer KEY`."
        # A foreign Host is how a web page reaches a local server by way of its own DNS name.
        elif not (is_loopback((scope.get("client") or [""])[0]) and is_loopback(_hostname(host))):
            return 403, "This server has no FAULTLENS_API_KEY, so it answers only on localhost."
        if "origin" in headers and headers["origin"].partition("://")[2] != host:
            return 403, "Requests from other sites' pages are refused."
        length = headers.get("content-length", "")
        return _too_large(scope, int(length)) if length.isdecimal() else None


def _too_large(scope: Scope, size: int) -> tuple[int, str] | None:
    limit = MAX_UPLOAD_BYTES if scope.get("path") == UPLOAD else MAX_BODY_BYTES
    if size <= limit:
        return None
    return 413, f"The body is larger than {limit >> 20} MiB. Send fewer or shorter reports."


def _hostname(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
