"""The web page's files. They hold no data, so they need no key."""

from collections.abc import Callable
from importlib.resources import files

from fastapi import APIRouter, Response

_TYPES = {"html": "text/html", "css": "text/css", "js": "text/javascript", "svg": "image/svg+xml"}
_OWN = files("faultlens.serving") / "static"
ASSETS = {
    "/": _OWN / "index.html",
    "/static/findings.css": files("faultlens.reports") / "templates/findings.css",
    **{f"/static/{f.name}": f for f in _OWN.iterdir() if f.name.endswith((".css", ".js", ".svg"))},
}
_HEADERS = {
    # Trusted Types make it an error for any script to turn a string into markup.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
        "require-trusted-types-for 'script'; trusted-types 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-cache",
}


def asset_routes() -> APIRouter:
    router = APIRouter(include_in_schema=False)
    for path, file in ASSETS.items():
        router.get(path)(_giving(file.read_bytes(), _TYPES[file.name.rpartition(".")[2]]))
    return router


def _giving(content: bytes, media_type: str) -> Callable[[], Response]:
    return lambda: Response(content, media_type=media_type, headers=_HEADERS)
