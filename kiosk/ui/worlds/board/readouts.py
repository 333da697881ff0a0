"""The row of resources, the act and the piles, with how each has just changed."""

from dataclasses import dataclass

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour
from kiosk.ui.toolkit.widgets.box import LAST, Action, Box, Size, Tappable, column, row
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.worlds.art.badges import CountBadge, figure, signed
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.worlds.view import BoardView

PILES = 3
"""The last few counts, which give way where room or time is short."""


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
        ("hp", "heart", palette.cancel, tr("Health"), True),
        ("energy", "bolt", theme.accent, tr("Energy"), True),
        ("light", "sun", palette.selected, tr("Light"), board.uses_light),
        ("heat", "flame", palette.discard, tr("Heat"), board.uses_heat),
        ("brace", "shield", palette.to_return, tr("Brace"), False),
        ("guard", "eye", palette.confirm, tr("Guard"), False),
        ("pending_destroys", "close", palette.to_destroy, tr("To lose"), False),
    )
    return [
        *(
            Count(key, icon, colour, name, str(getattr(board, key)))
            for key, icon, colour, name, always in resources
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
    """A new act has a banner instead."""
    return 0 if key == "act" else sum(event.amount for event in board.events if event.kind == key)


class Readouts(Tappable):
    """The row of counts over the board. A tap explains them."""

    rank = LAST

    def __init__(
        self,
        style: Style,
        palette: WorldTheme,
        board: BoardView,
        size: Size,
        explain: Action,
        pointed: object,
    ) -> None:
        super().__init__(*size, explain)
        every = counts(style, palette, board)
        self.spoken = counts_words(every)
        room = self.width - style.metrics.gap
        shown = every[: max(len(every) - PILES, int(room // (style.metrics.caption * 4)))]
        width = min(room / len(shown), self.height * 1.7)
        with self.canvas:
            shapes.fill(style.theme.table, self.rect)
        cells = []
        for count in shown:
            cell = Readout(style, palette, count, (width, self.height), _change(board, count.key))
            cells.append(cell)
            if count.key == pointed:
                with cell.canvas:
                    frame, weight = shapes.inset(cell.rect, 2), style.metrics.px(4)
                    shapes.panel(palette.selected, frame, style.metrics.radius, outline=weight)
        self.put(row(cells, 0))


class Readout(Box):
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
