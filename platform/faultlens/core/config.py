"""The base of every configuration: frozen, and strict about its keys."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from faultlens.core.errors import FaultlensError, unknown


class Config(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def parse(cls, values: Mapping[str, Any], place: str) -> Self:
        """Validate what a user wrote; `place` tells them where they wrote it."""
        try:
            return cls.model_validate(values)
        except ValidationError as error:
            first = error.errors()[0]
            key = ".".join(map(str, first["loc"]))
            reason = first["msg"].removeprefix("Value error, ")
            if first["type"] == "extra_forbidden" and len(first["loc"]) == 1:
                problem = str(unknown("setting", key, cls.model_fields))
            elif first["type"] == "missing":
                problem = f"{key} is required."
            else:
                problem = f"{key} cannot be {first['input']!r}. {reason}." if key else reason
            raise FaultlensError(f"{place}: {problem}") from None
