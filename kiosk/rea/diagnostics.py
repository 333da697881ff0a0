"""Collects a story's diagnostics, and words them from the table of codes."""

from collections.abc import Iterable

from kiosk.diagnostics import MOST_PER_CODE, Diagnostic
from kiosk.rea.diagnostic_codes import CODES
from kiosk.rea.source import Position
from kiosk.text import shortened


class Reporter:
    """Collects diagnostics, one for each code and place."""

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
        """Reports a code at a place. `quotes` fill its message, and must come from the source.

        If the first is an unknown name, `among` has the known ones. They are only kept here.
        """
        places = self._places.setdefault(code, set())
        place = (position.file.path, position.offset)
        if place in places or len(places) >= MOST_PER_CODE:
            return
        places.add(place)
        severity, message, usual_hint = CODES[code]
        message = message.format(*(shortened(" ".join(str(each).split())) for each in quotes))
        hint = hint or usual_hint
        self.diagnostics.append(
            Diagnostic(code, severity, place[0], position.line, position.column, message, hint)
        )
        if among:
            self.unknown_names[self.diagnostics[-1]] = str(quotes[0]), among
