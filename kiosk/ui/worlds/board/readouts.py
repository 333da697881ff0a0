"""The counts over the board: resources, the act, the piles, and the room left in the hand."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.icons import draw_icon
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import LAST, Action, Box, Size, Tappable, column, row
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.text import Piece
from kiosk.ui.worlds.art.badges import CountBadge, figure, fitted, look_of, signed
from kiosk.ui.worlds.art.theme import ICE, WorldTheme
from kiosk.ui.worlds.board.descriptions import room_words
from kiosk.worlds.view import BoardView, TurnForecast

PILES = "deck", "discards"
"""The counts that open a pile."""
LESSER = "act", "hazards"
"""The counts that give way where room is short."""


@dataclass(frozen=True)
class Count:
    key: str
    """For a resource, the kind of event that changes it."""
    icon: str
    colour: Colour
    name: str
    value: str


def counts(style: Style, palette: WorldTheme, board: BoardView) -> list[Count]:
    """Lists the resources and piles that apply, the most needed first."""
    tr, theme = style.tr, style.theme
    resources = (
        ("hp", tr("Health"), True),
        ("energy", tr("Energy"), True),
        ("light", tr("Light"), board.uses_light),
        ("heat", tr("Heat"), board.uses_heat),
        ("brace", tr("Brace"), False),
        ("guard", tr("Guard"), False),
        ("pending_destroys", tr("To lose"), False),
    )
    return [
        *(
            Count(key, *look_of(palette, key), name, str(getattr(board, key)))
            for key, name, always in resources
            if always or getattr(board, key)
        ),
        Count("act", "door", palette.door_glow, tr("Act"), f"{board.act}/{board.acts}"),
        Count("hazards", "alert", theme.quiet, tr("To come"), str(board.world_deck)),
        Count("deck", "cards", theme.quiet, tr("Deck"), str(board.player_deck)),
        Count("discards", "discard", theme.quiet, tr("Discards"), str(len(board.discards))),
    ]


def counts_words(shown: list[Count]) -> str:
    return ", ".join(f"{count.name} {count.value}" for count in shown)


def _change(board: BoardView, key: str) -> int:
    """How much the last action changed a count. An act's event has its number instead."""
    return 0 if key == "act" else sum(event.amount for event in board.events if event.kind == key)


class Readouts(Box):
    """The row of counts over the board. A tap on a pile opens it, and any other explains them."""

    rank = LAST

    def __init__(
        self,
        style: Style,
        palette: WorldTheme,
        board: BoardView,
        size: Size,
        pointed: object,
        *,
        explain: Action,
        open_pile: Callable[[str], object],
    ) -> None:
        super().__init__(*size)
        theme, metrics, every = style.theme, style.metrics, counts(style, palette, board)
        with self.canvas:
            shapes.fill(theme.table, self.rect)

        def cell(count: Count, width: float) -> Box:
            made = Readout(style, palette, count, (width, self.height), _change(board, count.key))
            if count.key == pointed:
                with made.canvas:
                    frame = shapes.inset(made.rect, 2)
                    shapes.panel(palette.selected, frame, metrics.radius, outline=metrics.px(4))
            return made

        room = self.width - metrics.gap
        side = max(metrics.touch, min(room / len(every), self.height * 1.4))
        piles = [count for count in every if count.key in PILES and room >= 4 * side]
        room -= side * len(piles)
        values = [count for count in every if count.key not in PILES]
        shown = values[: max(len(values) - len(LESSER), int(room // (metrics.caption * 3.3)))]
        cells = row([cell(one, min(room / len(shown), self.height * 1.7)) for one in shown], 0)
        buttons = [_button(cells, explain, counts_words(every))]
        for count in piles:
            buttons.append(
                _button(cell(count, side), partial(open_pile, count.key), counts_words([count]))
            )
            with buttons[-1].first_canvas:
                face = shapes.inset(buttons[-1].rect, metrics.px(3))
                shapes.panel(theme.raised, face, metrics.radius)
        self.put(row(buttons, 0))


def _button(content: Box, action: Action, spoken: str) -> Tappable:
    button = Tappable(*content.size, action)
    button.spoken = spoken
    button.put(content)
    return button


class Readout(Box):
    """One count, with how much the last action changed it."""

    def __init__(
        self, style: Style, palette: WorldTheme, count: Count, size: Size, change: int
    ) -> None:
        super().__init__(*size)
        self.text, self.spoken = count.value, count.name
        theme = style.theme
        side = min(self.height * 0.42, self.width * 0.34)
        ink = theme.quiet if count.colour == theme.quiet else palette.title
        number = figure(style, count.value, ink, side * 1.05, self.width * 0.9 - side)
        top = row([Icon(count.icon, count.colour, side), number], side * 0.12)
        small = min(style.metrics.caption * 0.9, self.height * 0.27)
        under: Box = figure(style, count.name, theme.quiet, small, self.width * 0.9)
        if change:
            is_bad = (change > 0) == (count.key == "pending_destroys")
            ground = palette.cancel if is_bad else palette.confirm
            chip = CountBadge(style, signed(change), None, under.height * 1.05, ground, theme.shade)
            both = row([under, chip], style.metrics.px(4))
            if both.width > self.width * 0.94:
                both.remove_widget(chip)
            under = chip if chip.parent is None else both
        self.put(column([top, under], 0, centred=True))


class HandGauge(Box):
    """A strip that shows the places of the hand that hazards take now, and will take next turn."""

    def __init__(self, style: Style, palette: WorldTheme, board: BoardView, width: float) -> None:
        theme, metrics, gap = style.theme, style.metrics, style.metrics.gap
        size = min(metrics.caption, metrics.px(36))
        super().__init__(width, size * 1.2 * (1 if metrics.wide else 2) + gap)
        if not (forecast := board.forecast):
            return
        with self.canvas:
            shapes.fill(theme.page, self.rect)
            shapes.fill(theme.line, (0, 0, width, 1))
        taken, left = room_words(style, board, forecast)
        ink = palette.cancel if forecast.draws <= 1 else theme.ink

        def pieces(first: str, size: int) -> list[Piece]:
            plain, bold = Font(size, "sans"), Font(size, "sans", bold=True)
            return [Piece(first, plain, theme.ink), Piece(left, bold, ink)]

        pips = _pips(style, palette, board, forecast, min(self.height - gap * 0.7, metrics.px(44)))
        room = width - pips.width - 3 * gap, self.height
        first = taken + (" " if metrics.wide or not left else "\n")
        words = fitted(style, partial(pieces, first), room, size, snug=True)
        if words.shortened and left:  # The pips say the rest.
            words = fitted(style, partial(pieces, ""), room, size, snug=True)
        self.put(row([pips, words], gap))


def _pips(
    style: Style, palette: WorldTheme, board: BoardView, forecast: TurnForecast, height: float
) -> Box:
    """A small card for each place: marked for a hazard or frost, outlined for a hazard to come."""
    theme, metrics = style.theme, style.metrics
    held, pips = sum(card.kind == "world" for card in board.hand), []
    has_frozen = any(card.frozen for card in board.hand)
    for place in range(forecast.places):
        pips.append(pip := Box(height * 0.7, height))
        with pip.canvas:
            if place < held:
                shapes.panel(palette.cancel, pip.rect, height / 8)
                draw_icon("alert", theme.shade, *pip.center, height * 0.7)
            elif place < forecast.hazards:
                shapes.panel(palette.cancel, pip.rect, height / 8, outline=metrics.px(3))
            elif has_frozen and place < forecast.places - forecast.draws:
                shapes.panel(ICE, pip.rect, height / 8)
                draw_icon("snow", theme.shade, *pip.center, height * 0.6)
            else:
                shapes.panel(theme.paper, pip.rect, height / 8)
    return row(pips, metrics.px(6))
