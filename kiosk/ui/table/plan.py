"""A card that is picked up, and the choices made so far. The view says which are needed."""

from dataclasses import dataclass, field, replace

from kiosk.worlds.actions import Need, Play, Sort
from kiosk.worlds.view import CardView, Preview, Way


@dataclass(frozen=True)
class Plan:
    card: CardView
    way: Way | None = None
    """None for a card that cannot be played, or until one of its several ways is chosen."""
    settled: dict[Sort, tuple[int, ...]] = field(default_factory=dict)
    picked: tuple[int, ...] = ()
    """For the present need."""

    @classmethod
    def of(cls, card: CardView) -> "Plan":
        return cls(card, card.ways[0] if card.playable and len(card.ways) == 1 else None)

    @property
    def is_branching(self) -> bool:
        return self.card.playable and self.way is None

    @property
    def needs(self) -> list[Need]:
        """Those that are still to be met."""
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
        """Once the target is settled, the other candidates have none."""
        if self.way is None:
            return None
        aimed = [one for need in self.way.needs if need.sort == "target" for one in need.candidates]
        if serial in aimed and serial not in self.settled.get("target", aimed):
            return None
        return next((one for one in self.way.previews if one.card == serial), None)

    def toggled(self, serial: int) -> "Plan":
        """One too many takes the place of the first."""
        if serial in self.picked or self.need is None:
            return replace(self, picked=tuple(one for one in self.picked if one != serial))
        return replace(self, picked=(*self.picked, serial)[-self.need.most :])

    def advanced(self) -> "Plan | Play":
        """On to the next need, or after the last, the play itself."""
        if len(self.needs) > 1:
            return replace(self, settled=self.chosen, picked=())
        return Play.of(self.card.serial, self.way.branch if self.way else None, self.chosen)
