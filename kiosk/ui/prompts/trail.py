"""Which way to walk, how far, and how well the kiosk knows where it is."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from kivy.graphics import Color

from kiosk.engine.view import NextWaypoint, Trail
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.typography.typeset import Font
from kiosk.ui.toolkit.widgets.box import Box, PolledBox, column, row
from kiosk.ui.toolkit.widgets.drawings import Arrow, Medallion, around
from kiosk.ui.toolkit.widgets.text import label

GOOD_METRES = 15
FAIR_METRES = 50


def distance(style: Style, metres: float) -> str:
    """A distance in words, rounded so that it claims no more than a receiver knows."""
    if metres >= 2000:
        return style.tr("{number} km").format(number=round(metres / 1000))
    step = 5 if metres < 100 else 10 if metres < 500 else 50
    return style.tr("{number} m").format(number=max(step, round(metres / step) * step))


def way_to(style: Style, goal: NextWaypoint) -> str:
    if goal.metres is None or goal.bearing is None:
        return style.tr("Walk on to the next place")
    if goal.metres <= 0:
        return style.tr("You are there")
    ways = (
        style.tr("{distance} north"),
        style.tr("{distance} north-east"),
        style.tr("{distance} east"),
        style.tr("{distance} south-east"),
        style.tr("{distance} south"),
        style.tr("{distance} south-west"),
        style.tr("{distance} west"),
        style.tr("{distance} north-west"),
    )
    return ways[round(goal.bearing / 45) % 8].format(distance=distance(style, goal.metres))


def fix_quality(style: Style, trail: Trail, *, has_receiver: bool) -> str:
    if not trail.has_fix:
        if has_receiver:
            return style.tr("Finding you… Open sky helps")
        return style.tr("Your position is not known")
    if trail.accuracy is None:
        return style.tr("Position found")
    if trail.accuracy <= GOOD_METRES:
        words = style.tr("Good signal, within {distance}")
    elif trail.accuracy <= FAIR_METRES:
        words = style.tr("Fair signal, within {distance}")
    else:
        words = style.tr("Weak signal, within {distance}")
    return words.format(distance=distance(style, trail.accuracy))


TYPE_SIZE = 31
"""Of a prompt's words: a little under the story's own."""
NOWHERE = Trail(None, None, has_fix=False, accuracy=None, heading=None, places=())


@dataclass(frozen=True)
class Guidance:
    stop: str
    way: str
    fix: str
    bearing: int | None


class Compass(Medallion):
    """An arrow on a dial. North is up: a receiver cannot tell how someone stands."""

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
    """Draws directions, as tall as the longest need, so that nothing moves on the walk."""
    now = trail()
    far = now.goal and replace(now.goal, metres=1950, bearing=225)
    if far and far.is_nearest:
        far = replace(far, name="M " * 80)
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
    way, bearing = way_to(style, goal) if goal else "", None
    if goal and goal.metres and goal.bearing is not None:
        bearing = round(goal.bearing / 5) * 5
    fix = fix_quality(style, trail, has_receiver=has_receiver)
    if not goal and reader and not (0 <= reader.x <= 1 and 0 <= reader.y <= 1):
        fix = style.tr("You are off the map")
    return Guidance(goal.name if goal else "", way, fix, bearing)


def _draw(style: Style, width: float, guidance: Guidance) -> Box:
    theme, metrics = style.theme, style.metrics
    side = min(metrics.px(170 if guidance.way else 64), width * 0.28)
    bearing = guidance.bearing
    dial = Medallion(style, side, "place") if bearing is None else Compass(style, side, bearing)
    room = width - side - metrics.gap
    lines: list[Box] = [
        label(style, guidance.fix, Font(metrics.caption, "sans"), theme.quiet, room)
    ]
    if guidance.way:
        is_known = bearing is not None
        font = Font(metrics.text(42 if is_known else TYPE_SIZE), italic=not is_known, bold=is_known)
        lines.insert(0, label(style, guidance.way, font, theme.ink, room))
    if guidance.stop:
        words = style.tr("Next: {name}").format(name=guidance.stop)
        font = Font(metrics.label, "sans", bold=True)
        lines.insert(0, label(style, words, font, theme.accent, room, most_lines=2))
    content = row([dial, column(lines, metrics.gap / 4)], metrics.gap)
    whole = Box(width, content.height)
    whole.put_leading(content, 0)
    return whole
