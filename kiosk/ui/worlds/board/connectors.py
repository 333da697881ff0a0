"""Lines from the card that is picked up to the cards that it would reach."""

import math
from collections.abc import Mapping
from itertools import pairwise

from kivy.graphics import Color

from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import Colour
from kiosk.ui.toolkit.widgets.box import Box
from kiosk.ui.worlds.art.theme import WorldTheme
from kiosk.ui.worlds.board.selection import PendingPlay

STEPS = 14
Point = tuple[float, float]


class Connector(Box):
    """A curve from the top of one card to another. It is dotted while it is only possible."""

    def __init__(
        self, style: Style, start: Box, end: Box, colour: Colour, *, is_sure: bool
    ) -> None:
        super().__init__(0, 0)
        weight = style.metrics.px(7)
        points = _curve(start, end, style.metrics.px(44))
        lines = (
            list(pairwise(points)) if is_sure else [(p, p) for p in _evenly(points, weight * 2.2)]
        )
        with self.canvas:
            for ink, rim in ((style.theme.shade, style.metrics.px(4)), (colour, 0)):
                Color(*ink)
                for one, other in lines:
                    shapes.stroke(one, other, weight + rim)
                for tip in (points[0], points[-1]):
                    shapes.stroke(tip, tip, weight * 2.2 + rim)


def connectors(
    style: Style, palette: WorldTheme, pending: PendingPlay, slots: Mapping[int, Box]
) -> list[Box]:
    """A card that is not in sight gets none."""
    start = slots.get(pending.card.serial)
    if start is None:
        return []
    colours = {
        "target": palette.to_progress,
        "discard": palette.discard,
        "destroyed": palette.to_destroy,
        "thawed": palette.picked,
        "returned": palette.to_return,
        "recalled": palette.to_return,
    }
    is_aiming = pending.need is not None and pending.need.sort == "target"
    reached = {serial: palette.to_progress for serial in slots if pending.preview(serial)}
    reached |= {serial: colours[sort] for sort, picks in pending.chosen.items() for serial in picks}
    return [
        Connector(style, start, slots[serial], colour, is_sure=not is_aiming)
        for serial, colour in reached.items()
        if serial in slots
    ]


def _curve(start: Box, end: Box, bow: float) -> list[Point]:
    (x, y), to_x = (start.center_x, start.top), end.center_x
    if end.y > start.top:
        to_y = end.y
        pulls = y + (to_y - y) * 0.7, y + (to_y - y) * 0.3
    else:
        to_y = end.top
        pulls = (max(y, to_y) + bow,) * 2
    points = []
    for t in (step / STEPS for step in range(STEPS + 1)):
        a, b, c, d = (1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t * t * (1 - t), t**3
        points.append(
            ((a + b) * x + (c + d) * to_x, a * y + b * pulls[0] + c * pulls[1] + d * to_y)
        )
    return points


def _evenly(points: list[Point], apart: float) -> list[Point]:
    dots, ahead = [], 0.0
    for one, other in pairwise(points):
        length = math.dist(one, other)
        while ahead < length:
            share = ahead / length
            dots.append(
                (one[0] + (other[0] - one[0]) * share, one[1] + (other[1] - one[1]) * share)
            )
            ahead += apart
        ahead -= length
    return dots
