"""The Collection: every card that the story has, beside those that this reader has met."""

from collections.abc import Callable, Sequence
from functools import partial

from kiosk.engine.atlas import Shelf
from kiosk.engine.view import CardView
from kiosk.ui import shapes
from kiosk.ui.album import Album
from kiosk.ui.box import Box, Later, Spot, column, row
from kiosk.ui.card import CORNER, Card, face_down
from kiosk.ui.kit import Kit
from kiosk.ui.metrics import CARD_ASPECT
from kiosk.ui.scroller import Scroller
from kiosk.ui.sheets import Size
from kiosk.ui.text import label
from kiosk.ui.theme import faded
from kiosk.ui.typeset import Font


class _Backs(Later):
    """A row in which no card has been met has nothing for the keys to stop at."""

    def spots(self) -> list[Spot]:
        return []


class Collection(Album):
    """A row is made only as it comes into sight, and a card not yet met is never looked up."""

    def __init__(
        self,
        kit: Kit,
        size: Size,
        shelves: Sequence[Shelf],
        card: Callable[[str], CardView | None],
        look: Callable[[CardView], object],
    ) -> None:
        self._kit, self._card, self._look = kit, card, look
        self._shelves = [shelf for shelf in shelves if shelf.cards]
        super().__init__(kit, size, kit.say("Collection"), self._body)

    def _body(self, room: Size) -> Box:
        metrics, gap = self._kit.metrics, self._kit.metrics.gap
        width = room[0] + gap - 2 * metrics.margin
        across = max(1, int((width + gap) // (max(metrics.touch, metrics.px(136)) + gap)))
        card_width = int((width + gap) / across - gap)
        parts: list[Box] = []
        for shelf in self._shelves:
            parts.append(self._heading(shelf, width))
            for start in range(0, len(shelf.cards), across):
                names = shelf.cards[start : start + across]
                later = _Backs if shelf.met.isdisjoint(names) else Later
                make = partial(self._row, shelf, names, card_width, width)
                parts.append(later(width, card_width * CARD_ASPECT, make))
        content = column(parts, gap, pad=gap)
        return Scroller(
            self._kit, content, room[0], min(room[1], content.height), self._kit.theme.page
        )

    def _heading(self, shelf: Shelf, width: float) -> Box:
        """Its name and its count, over a line that fills as its cards are met."""
        kit, theme, metrics = self._kit, self._kit.theme, self._kit.metrics
        met, total = len(shelf.met.intersection(shelf.cards)), len(shelf.cards)
        title = shelf.name or (kit.say("Other cards") if self._shelves[1:] else kit.say("Cards"))
        name = label(kit, title, Font(metrics.text(28), bold=True), theme.ink, width)
        tally = kit.say("{met} of {all}").format(met=met, all=total)
        ink = theme.accent if met == total else theme.quiet
        count = label(kit, tally, Font(metrics.label, "sans", bold=met == total), ink, width)
        beside = name.width + metrics.gap + count.width <= width
        words = Box(width, name.height + (0 if beside else count.height))
        words.put(name, 0, 0)
        words.put(count, width - count.width if beside else 0, words.height - count.height)
        gauge = Box(width, metrics.px(6))
        with gauge.canvas:
            shapes.fill(theme.line, gauge.rect)
            shapes.fill(theme.accent, (0, 0, round(width * met / total), gauge.height))
        return column([Box(width, 0), words, gauge], metrics.gap / 2)

    def _row(self, shelf: Shelf, names: Sequence[str], card_width: int, width: float) -> Box:
        cards = row([self._slot(shelf, name, card_width) for name in names], self._kit.metrics.gap)
        line = Box(width, cards.height)
        line.put(cards, 0)
        return line

    def _slot(self, shelf: Shelf, name: str, width: int) -> Box:
        if name in shelf.met and (card := self._card(name)):
            return Card(self._kit, card, width, partial(self._look, card))
        back = face_down(self._kit, shelf.back, width)
        with back.canvas:
            shapes.panel(faded(self._kit.theme.page, 0.5), back.rect, width * CORNER)
        return back
