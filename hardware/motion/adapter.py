"""Samples the accelerometer, and publishes shakes and how the box is held."""

import math
import time
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Literal

from pydantic import Field

from hardware.adapter import Link
from hardware.events import Measurement
from hardware.health import DeviceHungError
from hardware.motion.chips import Accelerometer
from hardware.motion.shake import DEFAULT_THRESHOLD, ShakeDetector, Vector
from hardware.options import DeviceOptions
from hardware.readings import Gauge

SAMPLE_SECONDS = 0.01
BATCH_SAMPLES = 25
"""A batch is taken on the device's thread, where a busy screen cannot upset its pace."""
FROZEN_BATCHES = 4
"""A live chip is never quite still: its last digit is noise."""
NOTICEABLE_G = 0.03
"""About two degrees of tilt."""
REPEAT_SECONDS = 10.0
STANDARD_GRAVITY = 9.80665
PEAK_SAMPLES = 150
"""The hardest push stays on the gauge long enough to be read."""

_FROZEN = "The motion sensor's readings do not change. Check its power wires, or replace it."


class MotionOptions(DeviceOptions):
    device: str = Field(
        default="/dev/i2c-1",
        title="I2C bus",
        pattern="^/",
        description='an I2C bus, such as "/dev/i2c-1"',
    )
    address: Literal[0x68, 0x69, 0x53, 0x1D, 0x18, 0x19] | None = Field(
        default=None,
        title="Chip's address",
        description="0x68 or 0x69 (MPU-6050), 0x53 or 0x1D (ADXL345), or 0x18 or 0x19 (LIS3DH); "
        "leave it out to try them all",
    )
    threshold: float = Field(
        default=DEFAULT_THRESHOLD,
        title="Shake threshold",
        ge=0.5,
        le=6,
        description="how hard a shake must be, in g, from 0.5 to 6",
    )


class MotionAdapter:
    name = "motion"
    kinds = frozenset({"shake", "tilt", "acceleration"})
    Options = MotionOptions

    def __init__(
        self, options: MotionOptions, *, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._options = options
        self._sleep = sleep
        # It outlasts a run, so that a shake which jogs a wire loose is still one shake.
        self._shakes = ShakeDetector(options.threshold)

    async def run(self, link: Link) -> None:
        sensor = Accelerometer(self._options.device, self._options.address)
        link.on_exit(sensor.close)
        await link.call(sensor.open)
        pose = _Pose(link, self.name)
        forces: deque[float] = deque(maxlen=PEAK_SAMPLES)
        while True:
            batch = await self._live_batch(link, sensor)
            link.working()
            for at, sample in batch:
                if intensity := self._shakes.feed(at, sample):
                    event = link.event("shake", captured_at=at)
                    link.bus.publish(replace(event, details={"intensity": intensity}))
                forces.append(self._shakes.force)
            link.show("Shake strength", self._gauge(max(forces)))
            x, y, z = map(fmean, zip(*(sample for _, sample in batch), strict=True))
            pose.report(batch[-1][0], (x, y, z))

    def _gauge(self, force: float) -> Gauge:
        needed = self._options.threshold
        return Gauge(force, 2.5 * needed, f"{force:.1f} g. A shake needs {needed:g} g", needed)

    async def _live_batch(self, link: Link, sensor: Accelerometer) -> list[tuple[float, Vector]]:
        """Read samples, and raise if a dip in power has put the chip back to sleep."""
        for _ in range(FROZEN_BATCHES):
            batch = await link.call(partial(self._sample, sensor, link.bus.clock))
            batch = [(at, sample) for at, sample in batch if any(sample)]
            if len({sample for _, sample in batch}) > 1:
                return batch
        raise DeviceHungError(_FROZEN)

    def _sample(
        self, sensor: Accelerometer, clock: Callable[[], float]
    ) -> list[tuple[float, Vector]]:
        batch = []
        for _ in range(BATCH_SAMPLES):
            self._sleep(SAMPLE_SECONDS)
            batch.append((clock(), sensor.read()))
        return batch


class _Pose:
    """Publishes tilt and acceleration when they change, and now and then if they do not."""

    def __init__(self, link: Link, source: str) -> None:
        self._bus = link.bus
        self._source = source
        self._told: Vector = (0.0, 0.0, 0.0)
        self._told_at = -math.inf

    def report(self, at: float, mean: Vector) -> None:
        if math.dist(mean, self._told) < NOTICEABLE_G and at - self._told_at < REPEAT_SECONDS:
            return
        self._told, self._told_at = mean, at
        x, y, z = mean
        tilt = {
            "x": round(math.degrees(math.atan2(y, z)), 1),
            "y": round(math.degrees(math.atan2(-x, math.hypot(y, z))), 1),
        }
        acceleration = {
            axis: round(g * STANDARD_GRAVITY, 2) for axis, g in zip("xyz", mean, strict=True)
        }
        self._bus.measure(Measurement("tilt", tilt, self._source, at))
        self._bus.measure(Measurement("acceleration", acceleration, self._source, at))
