"""Keeping people's answers. Each is a new file, so any number of servers can write at once."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from uuid import uuid4

from faultlens.data.answers import (
    FILE_NAME,
    FORMAT,
    REVIEWS,
    Answer,
    sentence_key,
    standing_answers,
)
from faultlens.store.folder import Folder


@dataclass(frozen=True)
class Reviews:
    home: Folder

    def add(self, report: str, text: str, causal: bool | None) -> None:
        folder, key = self.home / REVIEWS, sentence_key(text)
        # Answers hold report text, and a home that the user made may be open to others.
        for private in filter(None, (self.home.local, folder.local)):
            private.mkdir(mode=0o700, parents=True, exist_ok=True)
        shelf = folder / key[:2]
        names = filter(None, map(FILE_NAME.fullmatch, shelf.names()))
        number = 1 + max((int(name["number"]) for name in names if name["key"] == key), default=0)
        answer = Answer(
            format=FORMAT, at=datetime.now(UTC), report=report, text=text, causal=causal
        )
        shelf.write(f"{key}.{number:06}.{uuid4().hex}.json", answer.model_dump_json())

    def among(self, keys: Iterable[str]) -> dict[str, bool]:
        """Whether each of these sentences is causal, for those that have an answer."""
        answers = standing_answers(str(self.home), [], set(keys))
        return {key: bool(answer.causal) for key, answer in answers.items()}
