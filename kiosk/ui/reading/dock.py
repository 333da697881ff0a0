"""Where a visitor answers the story: its choices, its hand, its question or its ending."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from kiosk.engine.commands import Choose, Command, Pick
from kiosk.engine.view import CardView, View
from kiosk.ui.cards.closeup import Offer
from kiosk.ui.cards.hand import HandTable
from kiosk.ui.style.kit import Kit
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Action, Box, Size, column
from kiosk.ui.widgets.buttons import Icon, Option, PushButton
from kiosk.ui.widgets.scroller import Scroller
from kiosk.ui.widgets.text import label


@dataclass(frozen=True)
class Dock:
    """Makes docks. Each is as short as it can be, and scrolls if it needs more than its room."""

    kit: Kit
    send: Callable[[Command], object]
    cards: Callable[[Sequence[str]], list[CardView]]
    look: Callable[[CardView, Offer], object]
    open_keyboard: Action
    ending: Callable[[float], Box]
    world: Callable[[View, float], Box | None]
    """Given the width, what to show while the story waits for the world."""
    group: Callable[[View, float], Box | None]
    """The same while it waits for the group, or the group is voting."""

    def answering(self, view: View, room: Size) -> Box:
        width = self._inner(room)
        of_group = self.group(view, width)
        if view.hand and not of_group:
            deck, cards = view.decks.get(view.hand.deck), self.cards(view.hand.cards)
            return HandTable(
                self.kit, view.hand, deck, cards, room, look=self.look, pick=self._pick
            )
        parts: list[Box] = [
            Option(self.kit, text, partial(self.send, Choose(index)), width)
            for index, text in enumerate(view.choices)
        ]
        if view.question:
            invite = (
                self.kit.say("Or use your own words…")
                if parts
                else self.kit.say("Type your answer…")
            )
            text = view.question.placeholder or invite
            parts.append(Option(self.kit, text, self.open_keyboard, width, typed=True))
        if view.waiting == "end":
            parts.append(self.ending(width))
        if of_group:
            parts.insert(0, of_group)
        elif prompt := self.world(view, width):
            parts.append(prompt)
        elif not parts:
            parts.append(self._waiting(width))
        return self._hold(parts, room)

    def returning(self, room: Size, back: Action) -> Box:
        """The way from an interruption that has ended to the story that it interrupted."""
        return self.leading_on(room, self.kit.say("Back to the story"), back)

    def leading_on(self, room: Size, words: str, on: Action) -> Box:
        button = PushButton(self.kit, words, on, weight="main", width=self._inner(room))
        return self._hold([button], room)

    def _pick(self, cards: tuple[str, ...]) -> None:
        self.send(Pick(cards))

    def _waiting(self, width: float) -> Box:
        theme, metrics = self.kit.theme, self.kit.metrics
        mark, text = (
            Icon("wait", theme.accent, metrics.px(84)),
            self.kit.say("The story is waiting…"),
        )
        font = Font(metrics.body, italic=True)
        said = label(self.kit, text, font, theme.ink, width, align="center")
        return column([mark, said], metrics.gap, centred=True, pad=metrics.gap)

    def _inner(self, room: Size) -> float:
        return min(room[0] - 2 * self.kit.metrics.margin, self.kit.metrics.measure)

    def _hold(self, parts: Sequence[Box], room: Size) -> Box:
        gap = self.kit.metrics.gap
        content = column(parts, gap * 0.8, centred=True, pad=gap * 1.25)
        height = min(content.height, room[1])
        return Scroller(self.kit, content, room[0], height, self.kit.theme.table)
