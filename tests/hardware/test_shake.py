import math
import random

import pytest

from hardware.motion.shake import ShakeDetector
from tests.rigs.devices.motion import UP, along, ringing, shake


def shakes(movement, seconds=5, start=-1.0, threshold=1.3, seed=0):
    """Sampled as a Pi would: about 90 times a second, unevenly, with noise, and within ±8 g."""
    detector, chance = ShakeDetector(threshold), random.Random(seed)
    found, t = [], start
    while (t := t + chance.uniform(0.010, 0.013)) < seconds:
        sample = tuple(max(-8, min(8, g + chance.gauss(0, 0.02))) for g in movement(t))
        found.append(detector.feed(t, sample))
    return [intensity for intensity in found if intensity]


@pytest.mark.parametrize("hertz", [2, 3, 5, 8])
@pytest.mark.parametrize("axis", [(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, -1, 1)])
def test_one_shake_is_one_event_with_its_strength(axis, hertz):
    found = [shakes(shake(g, hertz, axis), seconds=3) for g in (1.7, 2.5, 3.5, 4.8, 7, 12)]
    assert found == [[1], [2], [3], [4], [5], [5]]


@pytest.mark.parametrize(
    "movement",
    [
        pytest.param(shake(seconds=20), id="long"),
        pytest.param(shake(up=(0, -1, 0)), id="on its side"),
        pytest.param(
            lambda t: (2.5 * math.sin(25 * t), 2.5 * math.cos(25 * t), 1) if t > 0 else UP,
            id="in a circle",
        ),
        pytest.param(
            along((1, 0, 0), lambda t: (1.6 + 0.4 * math.sin(2 * t)) * math.sin(25 * t)),
            id="tiring",
        ),
        pytest.param(
            along((1, 0, 0), lambda t: 3 * math.sin(22 * t + 2 * math.sin(3 * t))), id="uneven"
        ),
    ],
)
def test_any_manner_of_shaking_is_one_event(movement):
    assert len(shakes(movement, seconds=22)) == 1


def test_a_pause_makes_two_shakes():
    gentle, hard = shake(2.5), shake(4.8)
    assert shakes(lambda t: gentle(t) if t < 3 else hard(t - 3), seconds=6) == [2, 4]


def test_a_shake_that_began_before_the_sensor_did_is_found():
    assert len(shakes(shake(seconds=3), start=0.05)) == 1


def test_the_threshold_can_be_lowered():
    assert (shakes(shake(1)), shakes(shake(1), threshold=0.7)) == ([], [1])


def walking(t):
    step = math.tau * 1.9 * t
    heel = ringing(t % (1 / 1.9), 1.2, 18, 0.03)
    return 0.3 * math.sin(step / 2), 0.35 * math.cos(step), 1 + 0.5 * math.sin(step) + heel


def jogging(hertz, on_the_ground):
    """Weightless in the air, so all the weight comes while a foot is down."""

    def movement(t):
        phase = t * hertz % 1
        weight = math.sin(math.pi * min(1, phase / on_the_ground)) * math.pi / 2 / on_the_ground
        heel = ringing(phase / hertz, 2.5, 16, 0.04)
        sway = math.tau * hertz * t
        return 0.5 * math.sin(sway / 2), 0.6 * math.cos(sway), weight + heel

    return movement


def put_down(hertz):
    def movement(t):
        falling = 0 < t < 0.2
        bounces = ringing(t - 0.2, 8, hertz, 0.03) + ringing(t - 0.33, 4, hertz, 0.03)
        return 0.3 * bounces, 0, (0 if falling else 1) + bounces

    return movement


def turned(angle):
    return lambda t: (0, math.sin(angle(t)), math.cos(angle(t)))


NOT_SHAKES = {
    "walking": walking,
    "jogging": jogging(2.6, 0.7),
    "running": jogging(3.1, 0.5),
    "a knock": along((1, 0, 0), lambda t: ringing(t, 8, 40, 0.04)),
    "a knock near the sampling rate": along((1, 0, 0), lambda t: ringing(t, 8, 83, 0.04)),
    "knocking": along((0, 1, 0), lambda t: ringing(t % 0.25, 6, 35, 0.02) * (0 < t < 1)),
    "put down on wood": put_down(60),
    "put down on rubber": put_down(15),
    "turned over": turned(lambda t: math.pi * max(0, min(1, t / 0.3))),
    "turned over and back, again and again": turned(lambda t: math.pi / 2 * (1 - math.cos(5 * t))),
    "one jerk": shake(4, seconds=0.25),
}


@pytest.mark.parametrize("name", NOT_SHAKES)
def test_other_movements_are_not_shakes(name):
    assert [shakes(NOT_SHAKES[name], seconds=10, seed=seed) for seed in range(5)] == [[]] * 5
