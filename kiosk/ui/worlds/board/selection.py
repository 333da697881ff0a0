"""What the visitor is in the middle of, between two actions, and what each tap does to it."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from kiosk.worlds.actions import Action, ChooseBoon, Discard, EndTurn, Need, Play, Sort
from kiosk.worlds.view import BoardView, GameCardView, PlayOption, Preview


@dataclass(frozen=True)
class PendingPlay:
    """A card that is picked up, with the choices made so far for playing it."""

    card: GameCardView
    way: PlayOption | None = None
    """None for a card that cannot be played, or until one of its several ways is chosen."""
    settled: dict[Sort, tuple[int, ...]] = field(default_factory=dict)
    picked: tuple[int, ...] = ()
    """For the present need."""

    @classmethod
    def of(cls, card: GameCardView) -> "PendingPlay":
        return cls(card, card.ways[0] if card.playable and len(card.ways) == 1 else None)

    @classmethod
    def aimed(cls, card: GameCardView) -> "PendingPlay":
        """A card that is dragged. If just one of its ways makes progress, that is the way."""
        ways = [way for way in card.ways if way.previews]
        return cls(card, ways[0]) if len(ways) == 1 else cls.of(card)

    @property
    def is_picking(self) -> bool:
        """Whether cards other than a target are being chosen."""
        return self.need is not None and self.need.sort != "target"

    @property
    def is_branching(self) -> bool:
        return self.card.playable and self.way is None

    @property
    def needs(self) -> list[Need]:
        """The picks that are still to be made."""
        return [n for n in self.way.needs if n.sort not in self.settled] if self.way else []

    @property
    def need(self) -> Need | None:
        return next(iter(self.needs), None)

    @property
    def has_enough(self) -> bool:
        return self.way is not None and len(self.picked) >= (self.need.least if self.need else 0)

    @property
    def chosen(self) -> dict[Sort, tuple[int, ...]]:
        return self.settled | ({self.need.sort: self.picked} if self.need else {})

    def is_candidate(self, serial: int) -> bool:
        return self.need is not None and serial in self.need.candidates

    def preview(self, serial: int) -> Preview | None:
        """What the play would do to a hazard. Once a target is settled, others have none."""
        if self.way is None:
            return None
        aimed = [one for need in self.way.needs if need.sort == "target" for one in need.candidates]
        if serial in aimed and serial not in self.settled.get("target", aimed):
            return None
        return next((one for one in self.way.previews if one.card == serial), None)

    def toggled(self, serial: int) -> "PendingPlay":
        """A copy with a card picked or unpicked. One too many replaces the first."""
        if serial in self.picked or self.need is None:
            return replace(self, picked=tuple(one for one in self.picked if one != serial))
        return replace(self, picked=(*self.picked, serial)[-self.need.most :])

    def advanced(self) -> "PendingPlay | Play":
        """A copy at the next need, or after the last need the play itself."""
        if len(self.needs) > 1:
            return replace(self, settled=self.chosen, picked=())
        return Play.of(self.card.serial, self.way.branch if self.way else None, self.chosen)


class CardSelection:
    """Turns taps on one view of the board into actions. `changed` asks for a redraw."""

    def __init__(
        self, board: BoardView, act: Callable[[Action], object], changed: Callable[[], object]
    ) -> None:
        self.board, self._act, self._changed = board, act, changed
        self.pending: PendingPlay | None = None
        self.boon: int | None = None
        """Which card of the offer is picked up."""
        self.pages: Counter[str] = Counter()
        """How often the hand, an offer or a choice has been turned over."""

    @property
    def held(self) -> GameCardView | None:
        if self.board.offer and self.boon is not None:
            return self.board.offer.cards[self.boon]
        return self.pending.card if self.pending else None

    def tap(self, card: GameCardView) -> None:
        """Picks a card up, puts it down, or chooses it. Only a target needs no confirming."""
        pending = self.pending
        if pending and pending.need and pending.is_candidate(card.serial):
            toggled = pending.toggled(card.serial)
            self._go(toggled.advanced() if pending.need.sort == "target" else toggled)
        else:
            self._go(None if card == self.held else PendingPlay.of(card))

    def drop(self, card: GameCardView, hazard: GameCardView | None, *, is_above: bool) -> None:
        """Plays a card that is let go on its target. One that needs none may go above the hand.

        Anywhere else, the card is only picked up.
        """
        aimed, alone = PendingPlay.aimed(card), PendingPlay.of(card)
        if hazard and aimed.is_candidate(hazard.serial) and not aimed.is_picking:
            self._go(aimed.toggled(hazard.serial).advanced())
        elif hazard and aimed.way and not aimed.needs:
            self._go(aimed.advanced())
        elif is_above and alone.way and not alone.needs:
            self._go(alone.advanced())
        else:
            self._go(alone)

    def tap_boon(self, index: int) -> None:
        self.boon = None if index == self.boon else index
        self._changed()

    def branch(self, way: PlayOption) -> None:
        if self.pending:
            self._go(replace(self.pending, way=way))

    def confirm(self) -> None:
        if self.boon is not None:
            self._act(ChooseBoon(self.boon))
        elif self.pending and self.pending.card.kind == "world":
            self._act(Discard(self.pending.card.serial))
        elif self.pending:
            self._go(self.pending.advanced())

    def cancel(self) -> None:
        self.boon = None
        self._go(None)

    def end_turn(self) -> None:
        self._act(EndTurn())

    def turn_over(self, row: str) -> None:
        self.pages[row] += 1
        self._changed()

    def _go(self, following: PendingPlay | Play | None) -> None:
        if isinstance(following, Play):
            self._act(following)
        else:
            self.pending = following
            self._changed()
