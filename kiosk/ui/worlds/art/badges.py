"""Words and numbers fitted to a card: its text, a hazard's ring, and small badges."""

from collections.abc import Callable

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour, mix
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, Size, row
from kiosk.ui.toolkit.widgets.buttons import Icon
from kiosk.ui.toolkit.widgets.text import Piece, Text, label
from kiosk.ui.worlds.art import masks
from kiosk.ui.worlds.art.theme import ICE, WorldTheme
from kiosk.worlds.view import CardChange, GameCardView


def fitted(
    style: Style,
    pieces: Callable[[int], list[Piece]],
    room: Size,
    largest: int,
    *,
    snug: bool = False,
) -> Text:
    """Set smaller until it fits, and cut short once smaller would be too small to read."""
    metrics = style.metrics
    least = min(largest, max(metrics.px(18), round(min(metrics.caption * 0.72, room[0] / 9))))
    sizes = {largest, (2 * largest + least) // 3, (largest + 2 * least) // 3, least}
    for size in sorted(sizes, reverse=True):
        lines = max(1, int(room[1] // round(size * 1.18)))
        text = Text(style, pieces(size), room[0], leading=1.18, most_lines=lines, snug=snug)
        if not text.shortened:
            break
    return text


def figure(style: Style, text: str, ink: Colour, size: float, widest: float = 10_000) -> Text:
    """One bold line, set smaller if it must be."""
    font = Font(max(6, round(size)), "sans", bold=True)
    shrink = min(1, widest / max(1, style.fonts.width(text, font)))
    return label(style, text, Font(max(6, int(font.size * shrink)), "sans", bold=True), ink, 10_000)


def signed(amount: int) -> str:
    return f"{amount:+}".replace("-", "\N{MINUS SIGN}")


class CountBadge(Box):
    def __init__(
        self, style: Style, text: str, icon: str | None, height: float, ground: Colour, ink: Colour
    ) -> None:
        parts: list[Box] = [Icon(icon, ink, height * 0.66)] if icon else []
        if text:
            parts.append(figure(style, text, ink, height * 0.66))
        content = row(parts, height * 0.04)
        super().__init__(max(height, content.width + height * 0.3) if text else height, height)
        self.text, self.icon = text, icon
        with self.canvas:
            shapes.panel(
                style.theme.shade, shapes.inset(self.rect, -style.metrics.hairline), height
            )
            shapes.panel(ground, self.rect, height)
        self.put(content)


def look_of(palette: WorldTheme, kind: str) -> tuple[str, Colour]:
    """The icon and the colour of a value, or of any other kind of `CardChange`."""
    return {
        "hp": ("heart", palette.cancel),
        "energy": ("bolt", palette.theme.accent),
        "light": ("sun", palette.selected),
        "heat": ("flame", palette.discard),
        "brace": ("shield", palette.to_return),
        "guard": ("eye", palette.confirm),
        "pending_destroys": ("close", palette.to_destroy),
        "progress": ("", palette.ring),
        "progress_all": ("tag", palette.ring),
        "cards": ("cards", palette.title),
        "frozen": ("snow", ICE),
    }.get(kind, ("alert", palette.discard))


def change_badge(
    style: Style, palette: WorldTheme, change: CardChange, height: float
) -> CountBadge:
    icon, colour = look_of(palette, change.kind)
    if change.kind == "hp" and change.amount > 0:
        colour = palette.confirm
    return CountBadge(style, signed(change.amount), icon, height, colour, style.theme.shade)


class Dial(Box):
    """A hazard's live cost in a ring that fills with progress. `coming` is a preview of more."""

    def __init__(
        self, style: Style, palette: WorldTheme, card: GameCardView, side: float, coming: int = 0
    ) -> None:
        super().__init__(side, side)
        theme, cost = style.theme, max(card.cost, 0)
        with self.canvas:
            shapes.panel(theme.shade, shapes.inset(self.rect, -style.metrics.hairline), side)
            for amount, colour in (
                (max(cost, 1), mix(theme.shade, palette.ring, 0.32)),
                (card.progress + coming, palette.title),
                (card.progress, palette.ring),
            ):
                if amount > 0:
                    share = round(min(1, amount / max(cost, 1)), 2)
                    masks.tint(masks.arc(round(side), share), colour, self.rect)
        change = card.cost - card.base_cost
        ink = palette.cancel if change > 0 else palette.confirm if change < 0 else palette.title
        self.text = f"{card.progress}/{cost}" if card.progress else str(cost)
        self.put(figure(style, self.text, ink, side * 0.52, side * 0.62))
        if change:
            chip = CountBadge(
                style,
                str(abs(change)),
                "up" if change > 0 else "down",
                side * 0.48,
                ink,
                theme.shade,
            )
            self.put(chip, side * 0.92, 0)
