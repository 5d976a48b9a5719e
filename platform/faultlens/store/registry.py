"""Named, numbered, immutable models, and which version of each name is live.

Every change of state is the creation of one empty file, which is atomic on any storage:

    models/NAME/claims/3.TOKEN        a writer wants number 3
    models/NAME/3/                    the model's files
    models/NAME/ready/3               the files are complete
    models/NAME/live/000002.TOKEN.3   a promotion, or with `back` for 3, a rollback
"""

import re
from dataclasses import dataclass
from functools import cached_property
from os.path import isfile
from uuid import uuid4

from faultlens.core.document import Task
from faultlens.core.errors import FaultlensError, unknown
from faultlens.store.card import CARD, Card, read_card
from faultlens.store.folder import Folder

# Lower case only: `Ner` and `ner` would be one folder on some disks and two on others.
_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")
_HOW_TO_MAKE = {
    "ner": "`faultlens tune ner --data FILE`",
    "causal": "`faultlens tune causal --data FILE`",
}


@dataclass(frozen=True)
class Version:
    ref: str
    folder: Folder

    @cached_property
    def card(self) -> Card:
        return read_card(self.folder)


class Registry:
    def __init__(self, home: Folder) -> None:
        self._root = home / "models"

    def names(self) -> list[str]:
        return [name for name in self._root.names() if self.numbers(name)]

    def numbers(self, name: str) -> list[int]:
        ready = (self._root / name / "ready").names() if _NAME.fullmatch(name) else []
        return sorted(int(entry) for entry in ready if entry.isdecimal())

    def version(self, name: str, number: int) -> Version:
        return Version(f"{name}:{number}", self._root / name / number)

    def live(self, name: str) -> Version:
        return self.version(name, self._history(name)[-1])

    def resolve(self, ref: str, task: Task | None = None) -> Version:
        """`NAME`, `NAME:3` or a model folder, which must be for `task` if one is given."""
        name, _, number = ref.partition(":")
        is_folder = "/" in ref or isfile(f"{ref}/{CARD}")  # noqa: PTH113 (`Path` raises if too long)
        if self.numbers(name) or not is_folder:
            version = self.version(name, self._number(name, number))
        else:
            folder = Folder.at(ref)
            version = Version(str(folder), folder)
        if task and version.card.task != task:
            raise FaultlensError(
                f"{ref} is a {version.card.task} model, where a {task} model is needed. "
                "`faultlens models list` shows each model's task."
            )
        return version

    def choose(self, ner: str | None, causal: str | None) -> dict[Task, str]:
        """The reference for each task that has a model: the one given, or the task's own name."""
        given: dict[Task, str | None] = {"ner": ner, "causal": causal}
        refs = {task: ref or task for task, ref in given.items() if ref or self.numbers(task)}
        if not refs:
            others = ", ".join(self.names())
            raise FaultlensError(
                "There is no model named ner or causal. Make one with "
                f"{' or '.join(_HOW_TO_MAKE.values())}, or try `faultlens demo`."
                + (f" Or choose with --ner and --causal from: {others}." if others else "")
            )
        for task, ref in refs.items():
            version = self.resolve(ref, task)
            if not self.numbers(ref.partition(":")[0]):
                refs[task] = version.ref
        return refs

    def check_name(self, name: str, task: Task) -> None:
        if not _NAME.fullmatch(name):
            raise FaultlensError(
                f"{name!r} cannot name a model. Use up to 64 lower-case letters, digits, "
                "dots, dashes and underscores, starting with a letter or digit."
            )
        kept = self.live(name).card.task if self.numbers(name) else name
        if kept in _HOW_TO_MAKE and kept != task:
            raise FaultlensError(
                f"The name {name!r} is for {kept} models, and this one is {task}. "
                "Choose another with --name."
            )

    def add(self, name: str, model: Folder) -> int:
        self.check_name(name, read_card(model).task)
        number = self._claim(name)
        version = self.version(name, number)
        try:
            model.copy_to(version.folder)
        except BaseException as error:
            version.folder.delete()
            if isinstance(error, OSError):
                raise FaultlensError(
                    f"Cannot store {version.ref} in {self._root}: {error}"
                ) from error
            raise
        (self._root / name / "ready").write(str(number))
        if number > 1 and self.numbers(name) == [number]:
            # It is live as the first, and must stay so if a slower writer finishes a lower number.
            self._log(name, str(number))
        return number

    def promote(self, ref: str) -> Version:
        """Make `NAME:3` live; `NAME` alone means its newest version."""
        name, _, given = ref.partition(":")
        number = self._number(name, given or str(max(self.numbers(name), default="")))
        if number != self._history(name)[-1]:
            self._log(name, str(number))
        return self.version(name, number)

    def rollback(self, name: str) -> Version:
        if len(self._history(name)) < 2:
            raise FaultlensError(
                f"No earlier version of {name} has been live. "
                f"Choose one with `faultlens models promote {name}:N`."
            )
        self._log(name, "back")
        return self.live(name)

    def _number(self, name: str, given: str) -> int:
        live = self._history(name)[-1]
        numbers = [str(number) for number in self.numbers(name)]
        if given and given not in numbers:
            raise FaultlensError(f"{name} has no version {given!r}. It has: {', '.join(numbers)}.")
        return int(given or live)

    def _history(self, name: str) -> list[int]:
        """The versions that rollbacks would step through, the live one last."""
        history = self.numbers(name)[:1]
        if not history:
            if name in _HOW_TO_MAKE or not self.names():
                how = _HOW_TO_MAKE.get(name, "`faultlens train` or `faultlens tune`")
                raise FaultlensError(f"There is no model named {name!r}. Make one with {how}.")
            raise unknown("model", name, self.names())
        for event in (self._root / name / "live").names():
            action = event.rpartition(".")[2]
            if action.isdecimal() and int(action) != history[-1]:
                history.append(int(action))
            elif action == "back" and len(history) > 1:
                history.pop()
        return history

    def _log(self, name: str, action: str) -> None:
        events = self._root / name / "live"
        events.write(f"{len(events.names()):06}.{uuid4().hex}.{action}")

    def _claim(self, name: str) -> int:
        """A number belongs to a writer that, having claimed it, sees no other claim on it."""
        claims = self._root / name / "claims"

        def claimed() -> list[int]:
            return [int(entry.split(".")[0]) for entry in claims.names() if entry[0].isdecimal()]

        while True:
            number = max([0, *claimed(), *self.numbers(name)]) + 1
            claims.write(f"{number}.{uuid4().hex}")
            if claimed().count(number) == 1:
                return number
