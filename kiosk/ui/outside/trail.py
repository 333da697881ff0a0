"""Which way to walk, how far, and how well the kiosk knows where it is."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from kivy.graphics import Color

from kiosk.engine.atlas import Goal, Trail
from kiosk.ui.outside import directions
from kiosk.ui.style import shapes
from kiosk.ui.style.kit import Kit
from kiosk.ui.typography.typeset import Font
from kiosk.ui.widgets.box import Box, column, row
from kiosk.ui.widgets.drawings import Arrow, Medallion, around
from kiosk.ui.widgets.live import Live
from kiosk.ui.widgets.text import label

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

    def __init__(self, kit: Kit, side: float, bearing: float) -> None:
        super().__init__(kit, side, None)
        middle = side / 2
        with self.canvas:
            Color(*kit.theme.quiet)
            for mark in range(45, 360, 45):
                ends = (around(middle, middle, side * reach, mark) for reach in (0.39, 0.44))
                shapes.stroke(next(ends), next(ends), kit.metrics.hairline)
        font = Font(round(side * 0.2), "sans", bold=True)
        # Translators: north, on a compass.
        self.put(label(kit, kit.say("N"), font, kit.theme.ink, side), top=side * 0.01)
        self.put(Arrow(kit.theme.accent, side * 0.56, bearing))


def guide(
    kit: Kit, width: float, trail: Callable[[], Trail], has_receiver: Callable[[], bool]
) -> Box:
    """As tall as its longest words need, so that nothing moves as the reader walks."""
    now = trail()
    far = now.goal and Goal("", 1950, 225, None)
    searching = replace(NOWHERE, goal=now.goal and replace(now.goal, metres=None))
    longest = [
        _guidance(kit, replace(now, goal=far, has_fix=True, accuracy=150), has_receiver=True),
        _guidance(kit, searching, has_receiver=True),
        _guidance(kit, searching, has_receiver=False),
    ]
    return Live(
        width,
        max(_draw(kit, width, each).height for each in longest),
        lambda: _guidance(kit, trail(), has_receiver=has_receiver()),
        lambda guidance: _draw(kit, width, guidance),
    )


def _guidance(kit: Kit, trail: Trail, *, has_receiver: bool) -> Guidance:
    goal, reader = trail.goal, trail.chart and trail.chart.reader
    way, bearing = directions.way_to(kit, goal) if goal else "", None
    if goal and goal.metres and goal.bearing is not None:
        bearing = round(goal.bearing / 5) * 5
    fix = directions.fix_quality(kit, trail, has_receiver=has_receiver)
    if not goal and reader and not (0 <= reader.x <= 1 and 0 <= reader.y <= 1):
        fix = kit.say("You are off the map")
    return Guidance(way, fix, bearing)


def _draw(kit: Kit, width: float, guidance: Guidance) -> Box:
    theme, metrics = kit.theme, kit.metrics
    side = min(metrics.px(136 if guidance.way else 64), width / 4)
    bearing = guidance.bearing
    dial = Medallion(kit, side, "place") if bearing is None else Compass(kit, side, bearing)
    room = width - side - metrics.gap
    lines: list[Box] = [label(kit, guidance.fix, Font(metrics.caption, "sans"), theme.quiet, room)]
    if guidance.way:
        font = Font(metrics.text(TYPE_SIZE), italic=bearing is None, bold=bearing is not None)
        lines.insert(0, label(kit, guidance.way, font, theme.ink, room))
    return row([dial, column(lines, metrics.gap / 4)], metrics.gap)
