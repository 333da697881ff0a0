"""Real rpi-lgpio, over lgpio's signatures with a chip of our own behind them."""

import contextlib
import importlib
import threading
from collections import defaultdict
from types import SimpleNamespace
from unittest.mock import create_autospec

PI_5 = "d04170"

_INPUT, _OUTPUT, _ALERT = 0x100, 0x200, 0x400


class Pins:
    """`driven` is every level that each output has had, and `taken` is what others hold."""

    def __init__(self, lgpio):
        self.driven = defaultdict(list)
        self.taken = set()
        self.opens = True
        self.answers = True
        self.modes = {}
        self._lgpio = lgpio
        self._levels = {}
        self._edges = {}
        self._steady_ms = {}
        self._callbacks = []

    def set(self, pin, *levels_for_ms):
        """Wire a pin through (level, milliseconds) pairs, debounced as lgpio does it.

        lgpio hears only the edges that were asked for, and reports one when no other follows it
        within the debounce time. Callbacks come on another thread.
        """

        def play():
            reported = self._levels.get(pin)
            edges = self._edges.get(pin)
            for step, (level, _) in enumerate(levels_for_ms):
                self._levels[pin] = level
                both = edges == self._lgpio.BOTH_EDGES
                quiet_ms = sum(ms for _, ms in levels_for_ms[step : step + (1 if both else 2)])
                heard = level != reported if both else level == (edges == self._lgpio.RISING_EDGE)
                if heard and quiet_ms >= self._steady_ms.get(pin, 0):
                    reported = level
                    for watched, callback in list(self._callbacks):
                        if watched == pin:
                            callback(0, pin, level, 0)

        thread = threading.Thread(target=play)
        thread.start()
        thread.join()

    def press(self, pin, ms=80):
        self.set(pin, (0, 1), (1, 2), (0, 1), (1, 1), (0, ms), (1, 2), (0, 1), (1, 500))

    def gpiochip_open(self, gpiochip):
        if not self.opens:
            raise self._lgpio.error(self._lgpio.error_text(self._lgpio.CANNOT_OPEN_CHIP))
        return 0

    def gpiochip_close(self, handle):
        return 0

    def gpio_get_chip_info(self, handle):
        return [0, 54, "gpiochip0", "pinctrl-rp1"]

    def gpio_get_mode(self, handle, gpio):
        if not self.answers:
            raise self._lgpio.error(self._lgpio.error_text(self._lgpio.BAD_READ))
        return self.modes.get(gpio, 0)

    def gpio_claim_input(self, handle, gpio, flags=0):
        self._claim(gpio, _INPUT | flags)
        if flags != self._lgpio.SET_PULL_NONE:
            self._levels.setdefault(gpio, int(flags == self._lgpio.SET_PULL_UP))
        return 0

    def gpio_claim_alert(self, handle, gpio, edges, flags=0):
        self._edges[gpio] = edges
        return self._claim(gpio, _ALERT | flags)

    def gpio_claim_output(self, handle, gpio, level=0, flags=0):
        self._claim(gpio, _OUTPUT)
        return self.gpio_write(handle, gpio, level)

    def gpio_set_debounce_micros(self, handle, gpio, debounce_micros):
        self._steady_ms[gpio] = debounce_micros / 1000
        return 0

    def gpio_free(self, handle, gpio):
        self.modes.pop(gpio, None)
        return 0

    def gpio_read(self, handle, gpio):
        return self._levels[gpio]

    def gpio_write(self, handle, gpio, level):
        if self.driven[gpio][-1:] != [level]:
            self.driven[gpio].append(int(level))
        return 0

    def callback(self, handle, gpio, edge=None, func=None):
        self._callbacks.append((gpio, func))
        return SimpleNamespace(cancel=lambda: self._callbacks.remove((gpio, func)))

    def _claim(self, gpio, mode):
        if gpio in self.taken:
            raise self._lgpio.error(self._lgpio.error_text(self._lgpio.GPIO_BUSY))
        self.modes[gpio] = mode
        return 0


def header_pins(monkeypatch, folder):
    monkeypatch.setenv("RPI_LGPIO_REVISION", PI_5)
    monkeypatch.setenv("RPI_LGPIO_CHIP", "0")
    with contextlib.chdir(folder):  # For lgpio's pipe.
        lgpio = importlib.import_module("lgpio")
    importlib.reload(importlib.import_module("RPi.GPIO"))
    pins = Pins(lgpio)
    for name in dir(lgpio):
        if name.startswith(("gpio_", "gpiochip_")) or name == "callback":
            behaviour = getattr(pins, name, NotImplementedError)
            monkeypatch.setattr(
                lgpio, name, create_autospec(getattr(lgpio, name), side_effect=behaviour)
            )
    return pins
