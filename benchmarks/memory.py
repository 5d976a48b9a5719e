"""The memory of this process and all that it has started, Ray included."""

from contextlib import suppress

import psutil


def gigabytes() -> float:
    """Proportional set size, which counts a page that several processes share only once."""
    total = 0
    for process in (here := psutil.Process(), *here.children(recursive=True)):
        with suppress(psutil.Error):
            total += process.memory_full_info().pss
    return total / 1e9
