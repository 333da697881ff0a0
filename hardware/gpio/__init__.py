"""Buttons, a presence sensor, an LED and a buzzer on the Pi's header."""

from hardware.gpio.adapter import GpioAdapter
from hardware.gpio.options import Button, GpioOptions

__all__ = ["Button", "GpioAdapter", "GpioOptions"]
