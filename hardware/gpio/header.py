"""The header's pins, through RPi.GPIO's API. Every call blocks."""

import contextlib
import ctypes
import importlib
import os
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from hardware.health import DeviceError, DeviceMissingError
from hardware.worker import Worker

_PIPE = ".lgd-nfy"
_CLONE_FS = 0x200

_NO_LIBRARY = (
    "The GPIO library is not installed. Run `sudo apt install python3-rpi-lgpio`, "
    "and make the environment with `--system-site-packages`."
)
_NOT_A_PI = (
    "No GPIO pins were found. They need a Raspberry Pi, with python3-rpi-lgpio "
    "in place of python3-rpi.gpio."
)
_NO_PIPE = "The GPIO library needs a temporary folder to write in. Check that /tmp has room."
_NO_CHIP = "The GPIO pins cannot be opened. Add the kiosk's user to the group gpio."
_IN_USE = (
    "GPIO {pin} is in use. Stop any other Wayside or program that has it, "
    "turn off SPI or the overlay that has it, or choose another pin."
)
_PIN_FAILS = (
    "GPIO {pin} cannot be set up. Check that python3-rpi-lgpio is installed "
    "in place of python3-rpi.gpio."
)


class Header:
    def __init__(self, bounce_ms: int) -> None:
        self._bounce_ms = bounce_ms
        self._gpio: Any = None
        self._active_levels: dict[int, bool] = {}

    def open(self) -> None:
        self._gpio = _load_library()
        self._gpio.setwarnings(False)
        try:
            self._gpio.setmode(self._gpio.BCM)
        except Exception as error:
            raise DeviceError(_NO_CHIP) from error

    def watch(self, pin: int, on_change: Callable[[int], None], *, active_level: bool) -> None:
        """Have `on_change` called, on another thread, each time the pin has settled."""
        gpio = self._gpio
        with _claiming(pin):
            gpio.setup(pin, gpio.IN, pull_up_down=gpio.PUD_DOWN if active_level else gpio.PUD_UP)
            self._active_levels[pin] = active_level
            # Both edges, or the bounce of a release would count as a press.
            gpio.add_event_detect(pin, gpio.BOTH, on_change, bouncetime=self._bounce_ms)

    def drive(self, pin: int, *, active_level: bool) -> None:
        """Claim an output, which is off from its first instant."""
        with _claiming(pin):
            self._gpio.setup(pin, self._gpio.OUT, initial=not active_level)
            self._active_levels[pin] = active_level

    def is_active(self, pin: int) -> bool:
        return bool(self._gpio.input(pin)) == self._active_levels[pin]

    def write(self, pin: int, active: bool) -> None:
        self._gpio.output(pin, active == self._active_levels[pin])

    def close(self) -> None:
        if self._gpio:
            # First, since a clean-up that fails half-way would leave these for the next run.
            for pin in self._active_levels:
                self._gpio.remove_event_detect(pin)
            self._gpio.cleanup()


@contextlib.contextmanager
def _claiming(pin: int) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        is_taken = any(words in str(error).lower() for words in ("busy", "in use", "not allocated"))
        raise DeviceError((_IN_USE if is_taken else _PIN_FAILS).format(pin=pin)) from error


def _load_library() -> Any:
    """Import the GPIO library. lgpio makes a pipe in the working directory, and opens it.

    `LG_WD` would put it elsewhere, but by moving the whole process there. So the import has a
    thread with a working directory of its own.
    """
    worker = Worker("lgpio")
    try:
        with tempfile.TemporaryDirectory() as folder:
            return worker.submit(lambda: _import_in(folder)).result()
    except OSError as error:
        raise DeviceError(_NO_PIPE) from error
    finally:
        worker.retire()


def _import_in(folder: str) -> Any:
    if ctypes.CDLL(None).unshare(_CLONE_FS) == 0:  # A container may forbid it.
        os.chdir(folder)
    try:
        return importlib.import_module("RPi.GPIO")
    except ImportError as error:
        raise DeviceMissingError(_NO_LIBRARY) from error
    except Exception as error:
        if isinstance(error, OSError) and _PIPE in str(error.filename):
            raise
        raise DeviceMissingError(_NOT_A_PI) from error
    finally:
        with contextlib.suppress(OSError):
            Path(f"{_PIPE}0").unlink()
