"""Progress on stderr: a bar for each running trial, and a line for each finished one."""

from collections.abc import Sequence
from types import TracebackType
from typing import Any, Self

from rich import progress
from rich.console import Console

from faultlens.search.trial import Trial

_console = Console(stderr=True, markup=False, emoji=False, highlight=False)


def say(message: str) -> None:
    _console.print(message, soft_wrap=True)


def describe(params: dict[str, Any]) -> str:
    return " ".join(
        f"{name}={value:.2g}" if isinstance(value, float) else f"{name}={value}"
        for name, value in params.items()
    )


class TrialBars:
    def __init__(self, searched: Sequence[str]) -> None:
        self._searched = searched
        self._bars = progress.Progress(
            progress.TextColumn("{task.description}"),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.fields[score]}"),
            console=_console,
            transient=True,
            disable=not _console.is_terminal,
        )
        self._tasks: dict[int, progress.TaskID] = {}
        self._scorings: dict[int, int] = {}

    def __enter__(self) -> Self:
        self._bars.start()
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        trace: TracebackType | None,
    ) -> None:
        if _console.is_terminal:
            self._bars.stop()

    def __call__(self, trial: Trial) -> None:
        name = f"trial {trial.id}"
        score = "" if trial.dev_f1 is None else f"dev F1 {trial.dev_f1:.4f}"
        if trial.id not in self._tasks:
            self._tasks[trial.id] = self._bars.add_task(name, total=1, score="")
        self._bars.update(self._tasks[trial.id], completed=trial.done, score=score)
        if trial.state != "running":
            self._bars.remove_task(self._tasks.pop(trial.id))
            params = {k: v for k, v in trial.settings.params().items() if k in self._searched}
            state = "shortened" if trial.shortened and trial.state == "complete" else trial.state
            say(
                f"{name} {state:9} {trial.error or score}  {trial.seconds:.0f}s  {describe(params)}"
            )
        elif not _console.is_terminal and len(trial.history) > self._scorings.get(trial.id, 0):
            # A log has no bars, so it gets a line at each quarter of a trial.
            quarters = [int(4 * scored.done) for scored in trial.history[-2:]]
            if 0 < quarters[-1] < 4 and quarters.count(quarters[-1]) == 1:
                say(f"{name} {trial.done:<9.0%} {score}")
        self._scorings[trial.id] = len(trial.history)
