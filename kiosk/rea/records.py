"""What the author is told. A visitor never sees any of it."""

from dataclasses import dataclass
from typing import Literal

Severity = Literal["fatal", "error", "warning", "degraded", "info"]


@dataclass(frozen=True)
class Record:
    """One finding. It may quote what the author typed, but never a value from a reading."""

    code: str
    severity: Severity
    file: str
    line: int
    column: int
    message: str
    hint: str = ""
