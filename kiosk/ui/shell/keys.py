"""Tells a person at a keyboard from a barcode scanner, which is a keyboard too."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from hardware.scanner import PAUSE_SECONDS, KeyboardScanner

if TYPE_CHECKING:
    from kiosk.ui.toolkit.widgets.text_field import TextField

Move = Literal["next", "previous", "select", "close", "staff", "left", "right"]

BACKSPACE, TAB, ENTER, ESCAPE, SPACE, KEYPAD_ENTER = 8, 9, 13, 27, 32, 271
UP, DOWN, RIGHT, LEFT, F2 = 273, 274, 275, 276, 283
MOVES: dict[int, Move] = {
    DOWN: "next",
    RIGHT: "next",
    TAB: "next",
    UP: "previous",
    LEFT: "previous",
    ENTER: "select",
    KEYPAD_ENTER: "select",
    SPACE: "select",
    ESCAPE: "close",
    F2: "staff",
}
SIDES: dict[int, Move] = {LEFT: "left", RIGHT: "right"}
"""In place of those, while there is a card to swipe."""
SUFFIX_SECONDS = 0.3
"""Some scanners follow their Enter with a second one, a Tab or a Down."""


class Keys:
    """Routes keys: text is a scan, unless a field has the keyboard, and others move the ring.

    `field` is told whether a person has been using this keyboard, as a scanner never does.
    """

    def __init__(
        self,
        scanner: KeyboardScanner,
        field: Callable[[bool], TextField | None],
        move: Callable[[Move], object],
        clock: Callable[[], float] = time.monotonic,
        swiping: Callable[[], bool] = lambda: False,
    ) -> None:
        self._swiping = swiping
        self._scanner, self._field, self._move, self._clock = scanner, field, move, clock
        self._typed_at = self._scanned_at = -math.inf
        self._held: set[int] = set()
        self._by_person = self._writing = False

    def forget_person(self) -> None:
        self._by_person = False

    def typed(self, text: str) -> None:
        field = self._field(self._by_person)
        if text == " " and not self._takes_space(field):
            return
        self._writing = field is not None
        self._typed_at = -math.inf if field else self._clock()
        (field or self._scanner).type(text)

    def pressed(self, key: int) -> None:
        field, move = self._field(self._by_person), MOVES.get(key)
        repeated = key in self._held
        self._held.add(key)
        if key == BACKSPACE and field:
            self._writing = True
            field.erase()
        elif move is None or (key == SPACE and self._takes_space(field)):
            return
        elif move == "select" or key == TAB:
            self._end_line(field, move, repeated=repeated)
        elif key in SIDES and self._swiping():
            if not repeated:
                self._steer(SIDES[key])
        else:
            self._steer(move)

    def released(self, key: int) -> None:
        self._held.discard(key)

    def _end_line(self, field: TextField | None, move: Move, *, repeated: bool) -> None:
        if field and (self._writing or not self._by_person):
            self._writing = False
            if field.takes_scans:
                self._scanned_at = self._clock()
            field.submit()
        elif self._scanner.finish():
            self._typed_at, self._scanned_at = -math.inf, self._clock()
        elif not repeated:
            self._steer(move)

    def _steer(self, move: Move) -> None:
        if self._clock() - self._scanned_at > SUFFIX_SECONDS:
            self._by_person, self._writing = True, False
            self._move(move)

    def _takes_space(self, field: TextField | None) -> bool:
        if field:
            return self._writing or not self._by_person
        return self._clock() - self._typed_at <= PAUSE_SECONDS
