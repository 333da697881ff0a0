"""Which way to walk, how far, and how well the kiosk knows where it is."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from kivy.graphics import Color

from kiosk.engine.view import NextWaypoint, Trail
from kiosk.ui.prompts import directions
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, PolledBox, column, row
from kiosk.ui.toolkit.widgets.drawings import Arrow, Medallion, around
from kiosk.ui.toolkit.widgets.text import label

TYPE_SIZE = 31
"""Of a prompt's words: a little under the story's own."""
NOWHERE = Trail(None, None, has_fix=False, accuracy=None, heading=None, places=())


@dataclass(frozen=True)
class Guidance:
    way: str
    fix: str
    bearing: int | None


class Compass(Medallion):
    """North is up, as on the map: a receiver cannot tell which way someone stands."""

    def __init__(self, style: Style, side: float, bearing: float) -> None:
        super().__init__(style, side, None)
        middle = side / 2
        with self.canvas:
            Color(*style.theme.quiet)
            for mark in range(45, 360, 45):
                ends = (around(middle, middle, side * reach, mark) for reach in (0.39, 0.44))
                shapes.stroke(next(ends), next(ends), style.metrics.hairline)
        font = Font(round(side * 0.2), "sans", bold=True)
        # Translators: north, on a compass.
        self.put(label(style, style.tr("N"), font, style.theme.ink, side), top=side * 0.01)
        self.put(Arrow(style.theme.accent, side * 0.56, bearing))


def guide(
    style: Style, width: float, trail: Callable[[], Trail], has_receiver: Callable[[], bool]
) -> Box:
    """As tall as its longest words need, so that nothing moves as the reader walks."""
    now = trail()
    far = now.goal and NextWaypoint("", 1950, 225, None)
    searching = replace(NOWHERE, goal=now.goal and replace(now.goal, metres=None))
    longest = [
        _guidance(style, replace(now, goal=far, has_fix=True, accuracy=150), has_receiver=True),
        _guidance(style, searching, has_receiver=True),
        _guidance(style, searching, has_receiver=False),
    ]
    return PolledBox(
        width,
        max(_draw(style, width, each).height for each in longest),
        lambda: _guidance(style, trail(), has_receiver=has_receiver()),
        lambda guidance: _draw(style, width, guidance),
    )


def _guidance(style: Style, trail: Trail, *, has_receiver: bool) -> Guidance:
    goal, reader = trail.goal, trail.chart and trail.chart.reader
    way, bearing = directions.way_to(style, goal) if goal else "", None
    if goal and goal.metres and goal.bearing is not None:
        bearing = round(goal.bearing / 5) * 5
    fix = directions.fix_quality(style, trail, has_receiver=has_receiver)
    if not goal and reader and not (0 <= reader.x <= 1 and 0 <= reader.y <= 1):
        fix = style.tr("You are off the map")
    return Guidance(way, fix, bearing)


def _draw(style: Style, width: float, guidance: Guidance) -> Box:
    theme, metrics = style.theme, style.metrics
    side = min(metrics.px(136 if guidance.way else 64), width / 4)
    bearing = guidance.bearing
    dial = Medallion(style, side, "place") if bearing is None else Compass(style, side, bearing)
    room = width - side - metrics.gap
    lines: list[Box] = [
        label(style, guidance.fix, Font(metrics.caption, "sans"), theme.quiet, room)
    ]
    if guidance.way:
        font = Font(metrics.text(TYPE_SIZE), italic=bearing is None, bold=bearing is not None)
        lines.insert(0, label(style, guidance.way, font, theme.ink, room))
    return row([dial, column(lines, metrics.gap / 4)], metrics.gap)
