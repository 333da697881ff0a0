"""Where a visitor answers the story: its choices, its hand, its question or its ending."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from kiosk.engine.commands import Choose, Command, Pick
from kiosk.engine.view import CardView, CollectionSection, View
from kiosk.ui.cards.closeup import CardAction
from kiosk.ui.cards.hand import HandPanel
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Action, Box, Size, Tappable, column
from kiosk.ui.toolkit.widgets.buttons import Icon, Option, PushButton
from kiosk.ui.toolkit.widgets.scroller import Scroller
from kiosk.ui.toolkit.widgets.text import label


class CollectionProgress(Tappable):
    """How much of the Collection has been met, in words and as a bar. It opens the Collection."""

    def __init__(self, style: Style, met: int, total: int, width: float, action: Action) -> None:
        theme, metrics = style.theme, style.metrics
        gap, thick = metrics.gap, metrics.px(10)
        icon = Icon("cards", theme.accent, metrics.px(44))
        arrow = Icon("next", theme.accent, metrics.px(28))
        room = width - icon.width - arrow.width - 4 * gap
        words = style.count(
            "You met {met} of {n} card", "You met {met} of {n} cards", total, met=met
        )
        said = label(style, words, Font(metrics.label, "sans"), theme.ink, room)
        super().__init__(width, max(metrics.touch, said.height + thick + 2.5 * gap), action)
        self.text = self.spoken = words
        left, top = icon.width + 2 * gap, (self.height - said.height - thick - gap / 2) / 2
        with self.canvas:
            shapes.panel(theme.raised, self.rect, metrics.radius)
            shapes.panel(theme.line, self.rect, metrics.radius, outline=metrics.hairline)
            shapes.panel(theme.shade, (left, top, room, thick), thick)
            if met:
                shapes.panel(
                    theme.accent, (left, top, max(thick, room * met / total), thick), thick
                )
        self.put(icon, gap)
        self.put(said, left, top)
        self.put(arrow, width - arrow.width - gap)


def ending(
    style: Style,
    width: float,
    sections: Sequence[CollectionSection],
    *,
    open_collection: Action,
    again: Action,
    finish: Action,
) -> Box:
    font = Font(style.metrics.title, italic=True)
    parts: list[Box] = [label(style, style.tr("The End"), font, style.theme.accent, width)]
    if cards := {card for section in sections for card in section.cards}:
        met = cards & {card for section in sections for card in section.met}
        parts.append(CollectionProgress(style, len(met), len(cards), width, open_collection))
    parts += [
        PushButton(style, style.tr("Begin again"), again, icon="again", weight="main", width=width),
        PushButton(style, style.tr("Finish"), finish, width=width),
    ]
    return column(parts, style.metrics.gap * 0.8, centred=True)


@dataclass(frozen=True)
class AnswerPanel:
    """Builds the panel of answers, which scrolls if it needs more than its room."""

    style: Style
    send: Callable[[Command], object]
    cards: Callable[[Sequence[str]], list[CardView]]
    open_card: Callable[[CardView, CardAction], object]
    open_keyboard: Action
    ending: Callable[[float], Box]
    input_prompt: Callable[[View, float], Box | None]
    """Given the width, what to show while the story waits for an input."""
    group: Callable[[View, float], Box | None]
    """The same while it waits for the group, or the group is voting."""

    def answering(self, view: View, room: Size) -> Box:
        width = self._inner(room)
        of_group = self.group(view, width)
        if view.hand and not of_group:
            deck, cards = view.decks.get(view.hand.deck), self.cards(view.hand.cards)
            return HandPanel(
                self.style, view.hand, deck, cards, room, open_card=self.open_card, pick=self._pick
            )
        parts: list[Box] = [
            Option(self.style, text, partial(self.send, Choose(index)), width)
            for index, text in enumerate(view.choices)
        ]
        if view.question:
            invite = (
                self.style.tr("Or use your own words…")
                if parts
                else self.style.tr("Type your answer…")
            )
            text = view.question.placeholder or invite
            parts.append(Option(self.style, text, self.open_keyboard, width, typed=True))
        if view.waiting == "end":
            parts.append(self.ending(width))
        if of_group:
            parts.insert(0, of_group)
        elif prompt := self.input_prompt(view, width):
            parts.append(prompt)
        elif not parts:
            parts.append(self._waiting(width))
        return self._hold(parts, room)

    def returning(self, room: Size, back: Action) -> Box:
        """The way from an interruption that has ended to the story that it interrupted."""
        return self.leading_on(room, self.style.tr("Back to the story"), back)

    def leading_on(self, room: Size, words: str, on: Action) -> Box:
        button = PushButton(self.style, words, on, weight="main", width=self._inner(room))
        return self._hold([button], room)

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
        content = column(parts, gap * 0.8, centred=True, pad=gap * 1.25)
        height = min(content.height, room[1])
        return Scroller(self.style, content, room[0], height, self.style.theme.table)
