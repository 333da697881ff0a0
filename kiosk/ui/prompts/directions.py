"""Distances, bearings and the quality of a fix, in plain words."""

from kiosk.engine.view import NextWaypoint, Trail
from kiosk.ui.toolkit.style.style import Style

GOOD_METRES = 15
FAIR_METRES = 50


def distance(style: Style, metres: float) -> str:
    """Rounded, so that it claims no more than a receiver knows, and does not flicker."""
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
