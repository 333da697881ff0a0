"""What an author is told about a story or a world. A visitor never sees any of it."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["fatal", "error", "warning", "degraded", "info"]

MOST_PER_CODE = 200


@dataclass(frozen=True)
class Diagnostic:
    """One problem at one place. It may quote the author, but never a value from a reading."""

    code: str
    severity: Severity
    file: str
    line: int
    column: int
    message: str
    hint: str = ""
    path: str | None = None
    """Where in a world's JSON, such as `$.display.cycle`."""


def json_object(fields: list[tuple[str, object]]) -> dict[str, object]:
    """The `dict_factory` for `asdict` that leaves out the `path` of a diagnostic with none."""
    return dict(field for field in fields if field != ("path", None))
