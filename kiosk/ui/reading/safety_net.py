"""Keeps a visit on the screen when one of its pages cannot be drawn."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kiosk.engine.commands import Choose, Command, Pick, Undo
from kiosk.engine.view import View
from kiosk.ui.reading.reader import Reader
from kiosk.ui.reading.visit import Visit
from kiosk.ui.shell.detour import Buttons, Detour
from kiosk.ui.shell.front import Front
from kiosk.ui.style.kit import Kit

log = logging.getLogger(__name__)


class SafetyNet:
    """Each fault on a page brings a plainer one. The story's next step gets the reader back.

    First comes a fresh reader, without the interlude or the finished card that was up. Then come
    the choices alone, and then only the ways out.
    """

    def __init__(self, visit: Visit, swap: Callable[[Front], None]) -> None:
        self._visit, self._station, self._swap = visit, visit.station, swap
        self._front: Front | None = None
        self._faults, self._step = 0, visit.station.view.step
        self._can_be_drawn = True
        visit.station.subscribe(self._follow)

    def show(self, put_up: Callable[[Front], None]) -> None:
        """The page as it was, if one has been shown before."""
        try:
            self._front = self._front or self._make()
            put_up(self._front)
        except Exception:
            if self._faults > 2:
                raise
            log.exception("A page of the story could not be drawn")
            self._fall_back(put_up, can_be_drawn=False)

    def recover(self) -> None:
        """From a fault in a tap or a frame. The page itself may be sound."""
        self._fall_back(self._swap, can_be_drawn=True)

    def _fall_back(self, put_up: Callable[[Front], None], *, can_be_drawn: bool) -> None:
        self._faults, self._front, self._can_be_drawn = self._faults + 1, None, can_be_drawn
        self._station.keep_scene({})
        self.show(put_up)

    def _return_to_page(self) -> None:
        self._faults, self._front = 1, None
        self.show(self._swap)

    def _follow(self, view: View) -> None:
        if has_moved := view.step != self._step:
            self._faults, self._step = 0, view.step
        if isinstance(self._front, Reader):
            try:
                self._front.follow(view)
            except Exception:
                log.exception("A page of the story could not be drawn")
                self._fall_back(self._swap, can_be_drawn=False)
        elif has_moved:
            self._front = None
            self.show(self._swap)

    def _make(self) -> Front:
        if self._faults < 2:
            return Reader(self._visit)
        return Detour(self._ways, self._exits) if self._faults == 2 else Detour(exits=self._exits)

    def _ways(self, kit: Kit) -> Buttons:
        view = self._station.view
        page = [(kit.say("Carry on"), self._return_to_page)] if self._can_be_drawn else []
        if hand := view.hand:
            first = Pick(hand.cards[: min(hand.most, max(1, hand.least))])
            return [*page, (kit.say("Play"), partial(self._send, first))]
        choices = [(words, partial(self._send, Choose(n))) for n, words in enumerate(view.choices)]
        return [*page, *choices]

    def _exits(self, kit: Kit) -> Buttons:
        back = (kit.say("Back"), partial(self._send, Undo()))
        return [
            *([back] if self._station.view.can_undo else []),
            (kit.say("Begin again"), self._visit.again),
            (kit.say("Finish"), self._visit.finish),
        ]

    def _send(self, command: Command) -> None:
        self._station.send(replace(command, at=self._step))
