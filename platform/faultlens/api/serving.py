"""`serve`: the models over HTTP."""

import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from faultlens.core.errors import FaultlensError
from faultlens.serving.guard import api_key, is_loopback
from faultlens.store.folder import home
from faultlens.store.registry import Registry


@contextmanager
def serve(
    *,
    ner: str | None = None,
    causal: str | None = None,
    host: str = "127.0.0.1",
    port: int = 8000,
    address: str | None = None,
) -> Iterator[str]:
    """Serve for the length of a `with` block, which is given the URL. Port 0 is any free one."""
    registry = Registry(home())
    refs = registry.choose(ner, causal)
    for version in map(registry.resolve, refs.values()):
        # A remote one is left to its replica, to spare a download.
        if version.folder.local:
            version.check()
    if not is_loopback(host) and not api_key():
        raise FaultlensError(
            f"--host {host} would let other machines in. Set FAULTLENS_API_KEY to a secret first."
        )
    from faultlens.distributed import cluster
    from faultlens.serving.app import PRIVATE_VARIABLES, running

    local = cluster.is_local(address)
    with ExitStack() as stack:
        if local or not port:
            port = stack.enter_context(_reserve(host, port)).getsockname()[1]
        with cluster.environment(PRIVATE_VARIABLES if local else {}):
            stack.enter_context(cluster.connected(address))
        yield stack.enter_context(running(refs, host, port))


def _reserve(host: str, port: int) -> socket.socket:
    """Bound but not listening: Serve can share the port, and Ray's other parts cannot take it."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as listener:
            address = listener.getsockname()
        holder = socket.socket(family)
        for sharing in (socket.SO_REUSEADDR, socket.SO_REUSEPORT):
            holder.setsockopt(socket.SOL_SOCKET, sharing, 1)
        holder.bind(address)
        return holder
    except (OSError, OverflowError) as error:
        raise FaultlensError(
            f"Cannot listen on {host}:{port}: {error}. Choose another with --port."
        ) from None
