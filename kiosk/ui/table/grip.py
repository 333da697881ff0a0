"""What the visitor is in the middle of, between two actions, and what each tap does to it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace

from kiosk.ui.table.plan import Plan
from kiosk.worlds.actions import Action, ChooseBoon, Discard, EndTurn, Play
from kiosk.worlds.view import CardView, TableView, Way


class Grip:
    """One for each view of the table. `changed` is called when it should be drawn again."""

    def __init__(
        self, table: TableView, act: Callable[[Action], object], changed: Callable[[], object]
    ) -> None:
        self.table, self._act, self._changed = table, act, changed
        self.plan: Plan | None = None
        self.boon: int | None = None
        """Which card of the offer is picked up."""
        self.pages: Counter[str] = Counter()
        """How often each row has been turned over."""

    @property
    def held(self) -> CardView | None:
        if self.table.offer and self.boon is not None:
            return self.table.offer.cards[self.boon]
        return self.plan.card if self.plan else None

    def tap(self, card: CardView) -> None:
        """A target is settled by its tap. Other picks can be changed until they are confirmed."""
        plan = self.plan
        if plan and plan.need and plan.is_candidate(card.serial):
            toggled = plan.toggled(card.serial)
            self._go(toggled.advanced() if plan.need.sort == "target" else toggled)
        else:
            self._go(None if card == self.held else Plan.of(card))

    def tap_boon(self, index: int) -> None:
        self.boon = None if index == self.boon else index
        self._changed()

    def branch(self, way: Way) -> None:
        if self.plan:
            self._go(replace(self.plan, way=way))

    def confirm(self) -> None:
        if self.boon is not None:
            self._act(ChooseBoon(self.boon))
        elif self.plan and self.plan.card.kind == "world":
            self._act(Discard(self.plan.card.serial))
        elif self.plan:
            self._go(self.plan.advanced())

    def cancel(self) -> None:
        self.boon = None
        self._go(None)

    def end_turn(self) -> None:
        self._act(EndTurn())

    def turn_over(self, row: str) -> None:
        self.pages[row] += 1
        self._changed()

    def _go(self, following: Plan | Play | None) -> None:
        if isinstance(following, Play):
            self._act(following)
        else:
            self.plan = following
            self._changed()
