"""Scores as counts, so that those of types, reports and workers add."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Counts:
    correct: int = 0
    spurious: int = 0
    missed: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(
            self.correct + other.correct, self.spurious + other.spurious, self.missed + other.missed
        )

    @property
    def support(self) -> int:
        return self.correct + self.missed

    @property
    def precision(self) -> float:
        return self.correct / max(self.correct + self.spurious, 1)

    @property
    def recall(self) -> float:
        return self.correct / max(self.support, 1)

    @property
    def f1(self) -> float:
        return 2 * self.correct / max(self.correct + self.spurious + self.support, 1)
