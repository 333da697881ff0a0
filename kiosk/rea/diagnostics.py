"""What the author is told. A visitor never sees any of it."""

from collections.abc import Iterable
from dataclasses import dataclass

from kiosk.rea.diagnostic_codes import CODES, Severity
from kiosk.rea.source import Position

__all__ = ["Diagnostic", "Reporter", "Severity"]

MOST_PER_CODE = 200
LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Diagnostic:
    """One finding. It may quote what the author typed, but never a value from a reading."""

    code: str
    severity: Severity
    file: str
    line: int
    column: int
    message: str
    hint: str = ""


class Reporter:
    """Collects records, one for each code and place."""

    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []
        self.unknown_names: dict[Diagnostic, tuple[str, Iterable[str]]] = {}
        self._places: dict[str, set[tuple[str, int]]] = {}

    def add(
        self,
        code: str,
        position: Position,
        *quotes: object,
        among: Iterable[str] = (),
        hint: str = "",
    ) -> None:
        """`quotes` fill the code's message, and must come from the story's source.

        If the first is an unknown name, `among` has the known ones. They are only kept here.
        """
        places = self._places.setdefault(code, set())
        place = (position.file.path, position.offset)
        if place in places or len(places) >= MOST_PER_CODE:
            return
        places.add(place)
        severity, message, usual_hint = CODES[code]
        message, hint = message.format(*map(_shorten, quotes)), hint or usual_hint
        self.diagnostics.append(
            Diagnostic(code, severity, place[0], position.line, position.column, message, hint)
        )
        if among:
            self.unknown_names[self.diagnostics[-1]] = str(quotes[0]), among


def _shorten(quote: object) -> str:
    text = " ".join(str(quote).split())
    return text if len(text) <= LONGEST_QUOTE else text[: LONGEST_QUOTE - 1] + "…"
