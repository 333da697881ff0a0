"""Words and numbers that must fit the room that the board has for them."""

from collections.abc import Callable

from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Size
from kiosk.ui.toolkit.widgets.text import Piece, Text, label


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
