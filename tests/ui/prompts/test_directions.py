import pytest

from kiosk.engine.view import NextWaypoint, Trail
from kiosk.ui.prompts.trail import fix_quality, way_to
from kiosk.ui.toolkit.style.style import Style

KIT = Style(theme=None, metrics=None, fonts=None, pictures=None)


@pytest.mark.parametrize(
    ("metres", "bearing", "words"),
    [
        (1, 359, "5 m north"),
        (123, 44, "120 m north-east"),
        (1234, 200, "1250 m south"),
        (12_600, 290, "13 km west"),
        (0, 90, "You are there"),
        (None, None, "Walk on to the next place"),
    ],
)
def test_the_way_to_a_waypoint(metres, bearing, words):
    assert way_to(KIT, NextWaypoint("mill", metres, bearing, None)) == words


@pytest.mark.parametrize(
    ("has_receiver", "has_fix", "accuracy", "words"),
    [
        (True, True, 15, "Good signal, within 15 m"),
        (True, True, 50, "Fair signal, within 50 m"),
        (True, True, 51, "Weak signal, within 50 m"),
        (True, True, None, "Position found"),
        (True, False, None, "Finding you… Open sky helps"),
        (False, False, None, "Your position is not known"),
    ],
)
def test_the_quality_of_a_fix(has_receiver, has_fix, accuracy, words):
    trail = Trail(None, None, has_fix, accuracy, None, ())
    assert fix_quality(KIT, trail, has_receiver=has_receiver) == words
