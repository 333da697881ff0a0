"""Distances, bearings and the quality of a fix, in plain words."""

from kiosk.engine.atlas import Goal, Trail
from kiosk.ui.style.kit import Kit

GOOD_METRES = 15
FAIR_METRES = 50


def distance(kit: Kit, metres: float) -> str:
    """Rounded, so that it claims no more than a receiver knows, and does not flicker."""
    if metres >= 2000:
        return kit.say("{number} km").format(number=round(metres / 1000))
    step = 5 if metres < 100 else 10 if metres < 500 else 50
    return kit.say("{number} m").format(number=max(step, round(metres / step) * step))


def way_to(kit: Kit, goal: Goal) -> str:
    if goal.metres is None or goal.bearing is None:
        return kit.say("Walk on to the next place")
    if goal.metres <= 0:
        return kit.say("You are there")
    ways = (
        kit.say("{distance} north"),
        kit.say("{distance} north-east"),
        kit.say("{distance} east"),
        kit.say("{distance} south-east"),
        kit.say("{distance} south"),
        kit.say("{distance} south-west"),
        kit.say("{distance} west"),
        kit.say("{distance} north-west"),
    )
    return ways[round(goal.bearing / 45) % 8].format(distance=distance(kit, goal.metres))


def fix_quality(kit: Kit, trail: Trail, *, has_receiver: bool) -> str:
    if not trail.has_fix:
        if has_receiver:
            return kit.say("Finding you… Open sky helps")
        return kit.say("Your position is not known")
    if trail.accuracy is None:
        return kit.say("Position found")
    if trail.accuracy <= GOOD_METRES:
        words = kit.say("Good signal, within {distance}")
    elif trail.accuracy <= FAIR_METRES:
        words = kit.say("Fair signal, within {distance}")
    else:
        words = kit.say("Weak signal, within {distance}")
    return words.format(distance=distance(kit, trail.accuracy))
