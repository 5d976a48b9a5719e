"""Find what failed, and why, in industrial safety reports.

The verbs are imported on first use, so that importing this package costs nothing.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

from faultlens.core.errors import FaultlensError

if TYPE_CHECKING:
    from faultlens.api.analysis import analyze, load, report
    from faultlens.api.archive import analyze_archive
    from faultlens.api.comparison import compare
    from faultlens.api.compression import compress
    from faultlens.api.data import check, convert, fetch
    from faultlens.api.demo import demo
    from faultlens.api.evaluation import evaluate
    from faultlens.api.models import (
        export_model,
        import_model,
        list_models,
        promote,
        rollback,
        show,
    )
    from faultlens.api.runs import list_runs, report_run
    from faultlens.api.serving import serve
    from faultlens.api.training import train, tune
    from faultlens.data.options import ReadOptions

# Torch's idle threads spin. Left to spin for long, they starve each other as soon as another
# program takes a core, and training slows many times over. This is read as torch is imported.
os.environ.setdefault("GOMP_SPINCOUNT", "3000")
# Otherwise a download also tells the model hub about this machine's software.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")

_MODULES = {
    "api.analysis": ("analyze", "load", "report"),
    "api.archive": ("analyze_archive",),
    "api.comparison": ("compare",),
    "api.compression": ("compress",),
    "api.data": ("check", "convert", "fetch"),
    "api.demo": ("demo",),
    "api.evaluation": ("evaluate",),
    "api.models": ("export_model", "import_model", "list_models", "promote", "rollback", "show"),
    "api.runs": ("list_runs", "report_run"),
    "api.serving": ("serve",),
    "api.training": ("train", "tune"),
    "data.options": ("ReadOptions",),
}
__all__ = [
    "FaultlensError",
    "ReadOptions",
    "analyze",
    "analyze_archive",
    "check",
    "compare",
    "compress",
    "convert",
    "demo",
    "evaluate",
    "export_model",
    "fetch",
    "import_model",
    "list_models",
    "list_runs",
    "load",
    "promote",
    "report",
    "report_run",
    "rollback",
    "serve",
    "show",
    "train",
    "tune",
]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"faultlens.{module}"), name)
    raise AttributeError(f"module 'faultlens' has no attribute {name!r}")
