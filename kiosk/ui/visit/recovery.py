"""Keeps a visit on the screen when one of its pages cannot be drawn."""

import logging
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kiosk.engine.commands import Choose, Command, Pick, Undo
from kiosk.engine.view import View
from kiosk.ui.base.fallback import Buttons, FallbackScreen
from kiosk.ui.base.screen import BaseScreen
from kiosk.ui.group.membership import GroupMembership
from kiosk.ui.story.context import VisitContext
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.visit.screen import VisitScreen

log = logging.getLogger(__name__)


class ScreenRecovery:
    """Shows a visit's screen, and after each fault a plainer one, until the story's next step.

    First comes a fresh screen, without the interlude or the finished card that was up. Then come
    the choices alone, and then only the ways out.
    """

    def __init__(
        self, context: VisitContext, membership: GroupMembership, swap: Callable[[BaseScreen], None]
    ) -> None:
        self._context, self._visit, self._swap = context, context.visit, swap
        self._membership = membership
        self._screen: BaseScreen | None = None
        self._faults, self._step = 0, context.visit.view.step
        self._can_be_drawn = True
        context.visit.subscribe(self._follow)

    def show(self, put_up: Callable[[BaseScreen], None]) -> None:
        """The page as it was, if one has been shown before."""
        try:
            self._screen = self._screen or self._make()
            put_up(self._screen)
        except Exception:
            if self._faults > 2:
                raise
            log.exception("A page of the story could not be drawn")
            self._fall_back(put_up, can_be_drawn=False)

    def renew(self) -> None:
        """Shows the same page afresh, as the visit now has it."""
        self._screen = None
        self.show(self._swap)

    def recover(self) -> None:
        """From a fault in a tap or a frame. The page itself may be sound."""
        self._fall_back(self._swap, can_be_drawn=True)

    def _fall_back(self, put_up: Callable[[BaseScreen], None], *, can_be_drawn: bool) -> None:
        self._faults, self._screen, self._can_be_drawn = self._faults + 1, None, can_be_drawn
        self._visit.keep_page({})
        self.show(put_up)

    def _return_to_page(self) -> None:
        self._faults, self._screen = 1, None
        self.show(self._swap)

    def _follow(self, view: View) -> None:
        if has_moved := view.step != self._step:
            self._faults, self._step = 0, view.step
        if isinstance(self._screen, VisitScreen):
            try:
                self._screen.follow(view)
            except Exception:
                log.exception("A page of the story could not be drawn")
                self._fall_back(self._swap, can_be_drawn=False)
        elif has_moved:
            self._screen = None
            self.show(self._swap)

    def _make(self) -> BaseScreen:
        if self._faults < 2:
            return VisitScreen(self._context, self._membership)
        return (
            FallbackScreen(self._options, self._exits)
            if self._faults == 2
            else FallbackScreen(exits=self._exits)
        )

    def _options(self, style: Style) -> Buttons:
        view = self._visit.view
        page = [(style.tr("Carry on"), self._return_to_page)] if self._can_be_drawn else []
        if hand := view.hand:
            first = Pick(hand.cards[: min(hand.most, max(1, hand.least))])
            return [*page, (style.tr("Play"), partial(self._send, first))]
        choices = [(words, partial(self._send, Choose(n))) for n, words in enumerate(view.choices)]
        return [*page, *choices]

    def _exits(self, style: Style) -> Buttons:
        back = (style.tr("Back"), partial(self._send, Undo()))
        return [
            *([back] if self._visit.view.can_undo else []),
            (style.tr("Begin again"), self._context.again),
            (style.tr("Finish"), self._context.finish),
        ]

    def _send(self, command: Command) -> None:
        self._visit.send(replace(command, at=self._step))
