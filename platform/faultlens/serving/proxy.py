"""What faultlens adds to Serve's HTTP proxy, which finds it by the variable `HOOK`."""

from starlette.middleware import Middleware

from faultlens.serving.failures import Answered, unavailable

HOOK = {"RAY_SERVE_HTTP_PROXY_CALLBACK_IMPORT_PATH": f"{__name__}.middleware"}


def middleware() -> list[Middleware]:
    """When an ingress dies, the proxy says nothing to its callers, who would get a bare 500."""
    return [Middleware(Answered, otherwise=unavailable())]
