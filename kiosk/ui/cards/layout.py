"""How large the cards of a grid are, and how many go across."""

import math
from collections.abc import Callable
from dataclasses import dataclass

from kiosk.ui.style.metrics import CARD_ASPECT, Metrics


@dataclass(frozen=True)
class Names:
    """What the cards' names need."""

    widest_word: float
    height: Callable[[float], float]
    """Of the tallest, when they are wrapped to a width."""


@dataclass(frozen=True)
class Layout:
    across: int
    card: int
    """A card's width."""
    row: int
    """A row's height."""
    name: int
    """A name's width."""
    listed: bool = False
    """One card to a row, with its name beside it."""


def lay_out(metrics: Metrics, count: int, room: tuple[float, float], names: Names) -> Layout:
    """Names go under their cards, unless that would break a word or crowd out the card."""
    width, height = room
    least = max(metrics.px(128), metrics.touch, names.widest_word + 2)
    caption = names.height(metrics.px(260))
    # Smaller cards can wrap their names, which leaves less height for the cards.
    for _ in range(2):
        across, card = _fit(metrics, count, room, least, caption + metrics.gap / 2)
        caption = max(caption, names.height(card))
    tall = card * CARD_ASPECT
    row = tall + metrics.gap / 2 + caption
    if card >= names.widest_word and caption <= tall * 0.6 and row <= height + metrics.gap:
        return Layout(across, card, round(row), card)
    card = max(metrics.touch, metrics.px(130))
    name = int(width - card - metrics.gap)
    return Layout(1, card, round(max(card * CARD_ASPECT, names.height(name))), name, listed=True)


def _fit(
    metrics: Metrics, count: int, room: tuple[float, float], least: float, caption: float
) -> tuple[int, int]:
    (width, height), gap = room, metrics.gap

    def by_width(across: int) -> float:
        return min((width + gap) / across - gap, metrics.px(260))

    def by_height(rows: int) -> float:
        return ((height + gap) / rows - gap - caption) / CARD_ASPECT - 1

    def whole(across: int) -> float:
        return min(by_width(across), by_height(math.ceil(count / across)))

    # Even rows, and as few as cost the cards little of their size.
    even = sorted({math.ceil(count / rows) for rows in range(1, count + 1)})
    best = max(map(whole, even), default=0)
    across = max((n for n in even if whole(n) >= max(least, 0.72 * best)), default=1)
    if whole(across) >= least:
        return across, int(whole(across))
    # They scroll. Part of the next row shows, to say so.
    wanted = max(least, min(metrics.px(170), by_height(1) * 0.75))
    across = max(1, int((width + gap) // (wanted + gap)))
    return across, int(max(metrics.touch, min(by_width(across), by_height(1))))
