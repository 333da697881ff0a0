"""Where a visitor answers the story: its choices, its hand, its question or its ending."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from kiosk.engine.commands import Choose, Command, Pick
from kiosk.engine.view import CardView, View
from kiosk.ui.cards.closeup import CardAction
from kiosk.ui.cards.hand import HandPanel
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, FadeIn, Parts, Size, column
from kiosk.ui.toolkit.widgets.buttons import Icon, Option, PushButton
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.text import label


@dataclass(frozen=True)
class AnswerPanel:
    """Builds the panel of answers, which scrolls if it needs more than its room."""

    style: Style
    send: Callable[[Command], object]
    cards: Callable[[Sequence[str]], list[CardView]]
    open_card: Callable[[CardView, CardAction], object]
    open_keyboard: Action
    open_ending: Action
    input_prompt: Callable[[View, float], Box | None]
    """Given the width, what to show while the story waits for an input."""
    group: Callable[[View, float], Box | None]
    """The same while it waits for the group, or the group is voting."""
    walking_page: Callable[[View, Size, Parts, Parts, Parts], FadeIn]
    """The walking screen, given its hint, what follows its compass, and what is beside its zoom."""

    def answering(self, view: View, room: Size) -> Box:
        width = self._inner(room)
        of_group = self.group(view, width)
        if view.hand and not of_group:
            deck, cards = view.decks.get(view.hand.deck), self.cards(view.hand.cards)
            return HandPanel(
                self.style, view.hand, deck, cards, room, open_card=self.open_card, pick=self._pick
            )
        parts = self.options(view, width)
        if view.question:
            invite = (
                self.style.tr("Or use your own words…")
                if parts
                else self.style.tr("Type your answer…")
            )
            text = view.question.placeholder or invite
            parts.append(Option(self.style, text, self.open_keyboard, width, typed=True))
        if view.waiting == "end":
            parts.append(self._way_on(self.style.tr("The End"), self.open_ending, width, "next"))
        if of_group:
            parts.insert(0, of_group)
        elif prompt := self.input_prompt(view, width):
            parts.insert(0 if view.asks_for == "scan" else len(parts), prompt)
        elif not parts:
            parts.append(self._waiting(width))
        return self._hold(parts, room)

    def options(self, view: View, width: float) -> list[Box]:
        return [
            Option(self.style, text, partial(self.send, Choose(index)), width)
            for index, text in enumerate(view.choices)
        ]

    def returning(self, room: Size, back: Action) -> Box:
        """The way from an interruption that has ended to the story that it interrupted."""
        return self.leading_on(room, self.style.tr("Back to the story"), back)

    def leading_on(self, room: Size, words: str, on: Action) -> Box:
        return self._hold([self._way_on(words, on, self._inner(room))], room)

    def _way_on(self, words: str, on: Action, width: float, icon: str | None = None) -> Box:
        return PushButton(self.style, words, on, icon=icon, weight="main", width=width, final=True)

    def _pick(self, cards: tuple[str, ...]) -> None:
        self.send(Pick(cards))

    def _waiting(self, width: float) -> Box:
        theme, metrics = self.style.theme, self.style.metrics
        mark = Icon("wait", theme.accent, metrics.px(84))
        text = self.style.tr("The story is waiting…")
        font = Font(metrics.body, italic=True)
        said = label(self.style, text, font, theme.ink, width, align="center")
        return column([mark, said], metrics.gap, centred=True, pad=metrics.gap)

    def _inner(self, room: Size) -> float:
        return min(room[0] - 2 * self.style.metrics.margin, self.style.metrics.measure)

    def _hold(self, parts: Sequence[Box], room: Size) -> Box:
        gap = self.style.metrics.gap
        content = column(parts, gap * 0.8, centred=True, pad=gap)
        height = min(content.height, room[1])
        return Scroller(self.style, content, room[0], height, self.style.theme.table)
