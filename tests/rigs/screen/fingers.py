"""Puts a finger's events in SDL's own queue, as a panel does."""

import ctypes
import struct
from functools import cache

FINGER = {"down": 0x700, "up": 0x701, "move": 0x702}


@cache
def _sdl():
    """The very library that Kivy has loaded."""
    from kivy.core.window import _window_sdl2

    return ctypes.CDLL(_window_sdl2.__file__)


def push_finger(window, phase, number, x, y):
    """An `SDL_TouchFingerEvent` with no window, at a pixel of the panel."""
    width, height = window.system_size
    across, down = float(x) / (width - 1), float(y) / (height - 1)
    event = struct.pack("IIqq5fI8x", FINGER[phase], 0, 1, int(number), across, down, 0, 0, 1, 0)
    assert _sdl().SDL_PushEvent(event) == 1
