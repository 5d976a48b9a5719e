"""Named, numbered, immutable models, and which version of each name is live.

Every change of state is the creation of one empty file, which is atomic on any storage:

    models/NAME/claims/3.TOKEN        a writer wants number 3
    models/NAME/3/                    the model's files
    models/NAME/ready/3               the files are complete
    models/NAME/live/000002.TOKEN.3   a promotion, or with `back` for 3, a rollback

Files with no `ready` mark are no version. A later writer clears them once they are a day old.
"""

import random
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from os.path import isfile
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import uuid4

from faultlens.core.document import Task
from faultlens.core.errors import FaultlensError, unknown
from faultlens.store.card import CARD, Card, read_card, verify
from faultlens.store.folder import Folder, storing

# Lower case only: `Ner` and `ner` would be one folder on some disks and two on others.
_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,63}")
_HOW_TO_MAKE = {
    "ner": "`faultlens tune ner --data FILE`",
    "causal": "`faultlens tune causal --data FILE`",
}
_ABANDONED_SECONDS = 24 * 3600


@dataclass(frozen=True)
class Version:
    ref: str
    folder: Folder

    @cached_property
    def card(self) -> Card:
        return read_card(self.folder)

    @contextmanager
    def checked(self) -> Iterator[Path]:
        """Its files on this machine's disk, once they have matched their checksums."""
        card = self.card
        with TemporaryDirectory() as copy:
            if not self.folder.local:
                self.folder.copy_to(Folder.at(copy))
            model = self.folder.local or Path(copy)
            try:
                verify(model, card)
            except FaultlensError as error:
                raise FaultlensError(str(error).replace(copy, str(self.folder))) from None
            yield model

    def check(self) -> None:
        with self.checked():
            pass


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
        return self.version(name, self.history(name)[-1])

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
        with storing(f"a version of {name}", self._root):
            number = self._claim(name)
            self._clear_abandoned(name)
            self._fill(name, number, model)
        if number > 1 and self.numbers(name) == [number]:
            # It is live as the first, and must stay so if a slower writer finishes a lower number.
            self._log(name, str(number))
        return number

    def promote(self, ref: str) -> Version:
        """Make `NAME:3` live; `NAME` alone means its newest version."""
        name, _, given = ref.partition(":")
        number = self._number(name, given or str(max(self.numbers(name), default="")))
        if number != self.history(name)[-1]:
            self.version(name, number).check()
            self._log(name, str(number))
        return self.version(name, number)

    def rollback(self, name: str) -> Version:
        if len(history := self.history(name)) < 2:
            raise FaultlensError(
                f"No earlier version of {name} has been live. "
                f"Choose one with `faultlens models promote {name}:N`."
            )
        self.version(name, history[-2]).check()
        self._log(name, "back")
        return self.live(name)

    def _number(self, name: str, given: str) -> int:
        live = self.history(name)[-1]
        numbers = [str(number) for number in self.numbers(name)]
        if given and given not in numbers:
            raise FaultlensError(f"{name} has no version {given!r}. It has: {', '.join(numbers)}.")
        return int(given or live)

    def history(self, name: str) -> list[int]:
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
        with storing(f"the live version of {name}", self._root):
            events.write(f"{len(events.names()):06}.{uuid4().hex}.{action}")

    def _fill(self, name: str, number: int, model: Folder) -> None:
        folder = self.version(name, number).folder
        try:
            model.copy_to(folder)
            if folder.names() != model.names():
                raise OSError("the copy took so long that it was cleared as abandoned")
            (self._root / name / "ready").write(str(number))
        except BaseException:
            # An object store can take the mark and still fail to say so.
            with suppress(OSError):
                if number not in self.numbers(name):
                    folder.delete()
            raise

    def _clear_abandoned(self, name: str) -> None:
        # A claim has just been written, which tells the time by the storage's clock.
        before = (self._root / name / "claims").written() - _ABANDONED_SECONDS
        present = {int(entry) for entry in (self._root / name).names() if entry.isdecimal()}
        for number in present - set(self.numbers(name)):
            folder = self.version(name, number).folder
            if 0 < folder.written() < before:
                folder.delete()

    def _claim(self, name: str) -> int:
        """A number belongs to a writer that, having claimed it, sees no other claim on it."""
        claims = self._root / name / "claims"

        def claimed() -> list[int]:
            return [int(entry.split(".")[0]) for entry in claims.names() if entry[0].isdecimal()]

        while True:
            began = time.monotonic()
            number = max([0, *claimed(), *self.numbers(name)]) + 1
            claims.write(f"{number}.{uuid4().hex}")
            if claimed().count(number) == 1:
                return number
            # Rivals that kept in step would spoil each other's claims again and again.
            time.sleep(random.uniform(0, 4) * (time.monotonic() - began))
