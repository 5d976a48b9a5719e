"""A run's folder: what was asked for, each trial's record, and the weights still needed.

runs/ID/run.json
runs/ID/started/3.json    written before a trial starts, so that it can start again
runs/ID/trials/3.json     written once, when it ends
runs/ID/work/3/           its checkpoint, or its model while that is the best
runs/ID/registered/3.7    it became version 7
"""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TypeVar
from uuid import uuid4

from pydantic import ValidationError

from faultlens.core.config import Config
from faultlens.core.errors import FaultlensError
from faultlens.search.space import Space
from faultlens.search.trial import Trial, winner
from faultlens.store.folder import Folder, storing

Record = TypeVar("Record", bound=Config)


class Request(Config):
    format: int = 1
    name: str
    space: Space
    fingerprint: str


@dataclass(frozen=True)
class Run:
    home: Folder
    id: str
    request: Request

    @classmethod
    def new(cls, home: Folder, request: Request) -> "Run":
        now = datetime.now(UTC)
        return cls(home, f"{now:%Y%m%d-%H%M%S}-{request.name}-{uuid4().hex[:6]}", request)

    @classmethod
    def all(cls, home: Folder) -> list["Run"]:
        """The oldest first."""
        return [
            cls(home, name, request)
            for name in (home / "runs").names()
            for request in _read(Request, home / "runs" / name, ["run.json"])
        ]

    @classmethod
    def resume(cls, home: Folder, request: Request) -> "Run":
        """The latest run of this request that was interrupted, or else the latest of all."""
        runs = [
            run
            for run in cls.all(home)
            if (run.request.name, run.request.space) == (request.name, request.space)
        ]
        if not runs:
            raise FaultlensError(
                f"There is no run of {request.name} with these settings to resume. "
                "Repeat its command exactly, or leave out --resume to start one."
            )
        runs = [run for run in runs if run.request.fingerprint == request.fingerprint]
        if not runs:
            raise FaultlensError(
                f"The data has changed since the run of {request.name} began, so new trials could "
                "not be compared with the old. Restore the data, or leave out --resume."
            )
        return max(runs, key=lambda run: (not run.registered() or bool(run.unfinished()), run.id))

    @property
    def folder(self) -> Folder:
        return self.home / "runs" / self.id

    def store(self) -> None:
        if not self.folder.names():
            self._write(self.folder, "run.json", self.request.model_dump_json(indent=2))

    def trials(self) -> list[Trial]:
        return sorted(_read(Trial, self.folder / "trials"), key=lambda trial: trial.id)

    def unfinished(self) -> list[Trial]:
        finished = {trial.id for trial in self.trials()}
        return [t for t in _read(Trial, self.folder / "started") if t.id not in finished]

    def work(self, trial: Trial) -> Folder:
        return self.folder / "work" / trial.id

    def checkpoints(self, trial: Trial) -> Folder:
        return self.work(trial) / "checkpoints"

    def model(self, trial: Trial) -> Folder:
        return self.work(trial) / "model"

    def start(self, trial: Trial) -> None:
        self._write(self.folder / "started", f"{trial.id}.json", trial.model_dump_json())

    def finish(self, trial: Trial) -> None:
        self._write(self.folder / "trials", f"{trial.id}.json", trial.model_dump_json(indent=2))
        self.tidy()

    def registered(self) -> dict[int, int]:
        """The version number that each trial was registered under, by trial."""
        entries = (name.split(".") for name in (self.folder / "registered").names())
        return {int(trial): int(number) for trial, number in entries}

    def hand_over(self, trial: Trial, number: int) -> None:
        self._write(self.folder / "registered", f"{trial.id}.{number}")
        self.tidy()

    def tidy(self) -> None:
        """Looks at every finished trial, so that it also clears what a kill left."""
        trials, kept = self.trials(), (self.folder / "work").names()
        best = winner(trials)
        for trial in trials:
            if str(trial.id) in kept:
                needed = trial == best and trial.id not in self.registered()
                (self.checkpoints(trial) if needed else self.work(trial)).delete()

    @staticmethod
    def _write(folder: Folder, name: str, content: str = "") -> None:
        with storing(name, folder):
            folder.write(name, content)


def _read(kind: type[Record], folder: Folder, names: list[str] | None = None) -> list[Record]:
    """A record that a kill left half written counts as never written."""
    records = []
    for name in names or folder.names():
        with suppress(FileNotFoundError, NotADirectoryError, ValidationError):
            records.append(kind.model_validate_json(folder.read(name)))
    return records
