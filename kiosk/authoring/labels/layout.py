"""The sizes of labels, and where each part of one goes. Lengths are in millimetres."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from kiosk.authoring.labels.stickers import Sticker

Rect = tuple[float, float, float, float]
"""Left, top, width and height."""

QUIET_MODULES = 4
INK, GREY, FRAME = 0, 85, 150
_WIDTH, _HEIGHT = 88, 80
"""Of a medium label, which the others are scaled from."""


@dataclass(frozen=True)
class LabelSize:
    scale: float
    columns: int
    rows: int
    """These two fit on A4 and on Letter."""
    densest: int
    """The highest version of QR code whose modules are still wide enough to scan."""

    @property
    def width(self) -> float:
        return _WIDTH * self.scale

    @property
    def height(self) -> float:
        return _HEIGHT * self.scale


SIZES = {
    "small": LabelSize(0.5, 4, 6, 3),
    "medium": LabelSize(1, 2, 3, 6),
    "large": LabelSize(2, 1, 1, 40),
}


class LabelText(NamedTuple):
    """Words to centre in a box, at a size in points."""

    text: str
    box: Rect
    size: float
    bold: bool = False
    shade: int = INK


@dataclass(frozen=True)
class LabelLayout:
    frame: Rect
    radius: float
    qr: Rect
    texts: list[LabelText]


def by_size(stickers: Sequence[Sticker], wanted: str) -> dict[LabelSize, list[Sticker]]:
    """Sorts stickers into sizes. One whose code is too dense for the wanted size gets a larger."""
    sizes = {size: list[Sticker]() for size in SIZES.values() if size.scale >= SIZES[wanted].scale}
    for sticker in stickers:
        sizes[next(size for size in sizes if int(sticker.qr.version) <= size.densest)].append(
            sticker
        )
    return {size: some for size, some in sizes.items() if some}


def lay_out(sticker: Sticker, title: str, size: LabelSize, left: float, top: float) -> LabelLayout:
    """Places a label's parts. Each language's name has the same room, and the same type."""
    scale, count, is_small = size.scale, len(sticker.names), size.scale < 1

    def box(y: float, width: float, height: float) -> Rect:
        return left + (_WIDTH - width) / 2 * scale, top + y * scale, width * scale, height * scale

    # A small label has no room for the title and the small print.
    start, end = (4.5, 68) if is_small else (9, 66)
    room = min((11 if is_small else 9) + 4 * (count - 1), 21)
    each, side = room / count, end - start - room
    points = min(18 if is_small else 15, 2.3 * each) * scale
    texts = [
        LabelText(name, box(start + row * each, 76, each), points, bold=True)
        for row, name in enumerate(sticker.names)
    ]
    texts.append(LabelText(sticker.code, box(end, 76, 6.5), (22 if is_small else 18) * scale, True))
    if not is_small:
        texts.append(LabelText(title, box(5, 76, 4), 8.5 * scale, shade=GREY))
        texts.append(LabelText(sticker.small_print, box(72.7, 76, 3.5), 6.5 * scale, shade=GREY))
    frame = box(2.5, _WIDTH - 5, _HEIGHT - 5)
    return LabelLayout(frame, 3 * scale, box(end - side, side, side), texts)
