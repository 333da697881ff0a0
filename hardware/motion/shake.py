"""Tells a shake from everything else that happens to a box. It does no I/O.

A shake is several strokes to and fro, each of them hard, in an even rhythm that a hand can keep.

- Walking and jogging are hard only upwards, because nothing falls faster than 1 g.
- Turning the box over is one stroke, however long.
- A knock, or being put down, rings far faster than a hand can move.
"""

import math
from bisect import bisect
from collections import deque
from dataclasses import dataclass
from itertools import pairwise

Vector = tuple[float, float, float]

DEFAULT_THRESHOLD = 1.3
STROKES = 5
SHORTEST_STROKE_SECONDS = 0.045
LONGEST_STROKE_SECONDS = 0.45
MAX_UNEVENNESS = 2.5
"""The longest stroke of a shake, as a multiple of its shortest."""
REST_SECONDS = 1.0
"""A shake is over after this long without a stroke."""
EASING = 0.85
"""The share of the threshold that keeps a shake going, so that a tiring arm is not a new one."""
GRAVITY_SECONDS = 1.0
SETTLING_SAMPLES = 50
"""Until it has had this many, it does not know which way is down."""
INTENSITY_STEPS = (2.0, 3.0, 4.0, 5.5)
"""The peaks, in g, at which intensities 2 to 5 begin."""


@dataclass
class _Stroke:
    began_at: float
    push: Vector
    peak: float

    def force_against(self, push: Vector) -> float:
        """How much of `push` goes straight back the way that this stroke came."""
        return -sum(a * b for a, b in zip(self.push, push, strict=True)) / math.hypot(*self.push)


class ShakeDetector:
    """Finds shakes in samples. `threshold` is a stroke's least force in g, without gravity."""

    def __init__(self, threshold: float = DEFAULT_THRESHOLD) -> None:
        self._threshold = threshold
        self._gravity: Vector = (0.0, 0.0, 0.0)
        self._samples = 0
        self._last_at = -math.inf
        self._strokes: deque[_Stroke] = deque(maxlen=STROKES)
        self._shaking = False
        self.force = 0.0
        """Of the last sample, as the threshold is measured."""

    def feed(self, at: float, sample: Vector) -> int | None:
        """Take a sample in g. Once for each shake, the answer is its intensity, from 1 to 5."""
        push = self._without_gravity(at, sample)
        if self._strokes and at - self._strokes[-1].began_at > REST_SECONDS:
            self._strokes.clear()
            self._shaking = False
        self.force = force = math.hypot(*push)
        needed = self._threshold * (EASING if self._shaking else 1)
        if force < needed or self._samples < SETTLING_SAMPLES:
            return None
        if self._strokes and (last := self._strokes[-1]).force_against(push) < needed:
            last.peak = max(last.peak, force)
            return None
        self._strokes.append(_Stroke(at, push, force))
        if self._shaking or not self._in_rhythm():
            return None
        self._shaking = True
        # The second hardest, so that one bump does not set it.
        return 1 + bisect(INTENSITY_STEPS, sorted(stroke.peak for stroke in self._strokes)[-2])

    def _without_gravity(self, at: float, sample: Vector) -> Vector:
        self._samples = 1 if at - self._last_at > GRAVITY_SECONDS else self._samples + 1
        # A plain mean at first, since the very first sample may come mid-shake.
        weight = max(1 / self._samples, 1 - math.exp((self._last_at - at) / GRAVITY_SECONDS))
        self._last_at = at
        self._gravity = _add(self._gravity, _add(sample, self._gravity, -1), weight)
        return _add(sample, self._gravity, -1)

    def _in_rhythm(self) -> bool:
        lengths = [after.began_at - before.began_at for before, after in pairwise(self._strokes)]
        return (
            len(self._strokes) == STROKES
            and min(lengths) >= SHORTEST_STROKE_SECONDS
            and max(lengths) <= min(LONGEST_STROKE_SECONDS, MAX_UNEVENNESS * min(lengths))
        )


def _add(a: Vector, b: Vector, times: float) -> Vector:
    return a[0] + b[0] * times, a[1] + b[1] * times, a[2] + b[2] * times
