"""Shakes and tilt, from an accelerometer on the I2C bus."""

from hardware.motion.adapter import MotionAdapter, MotionOptions

__all__ = ["MotionAdapter", "MotionOptions"]
