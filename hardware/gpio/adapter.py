"""Publishes presses and presence, and plays the LED and the buzzer."""

import asyncio
import contextlib
from collections.abc import Callable, Sequence
from functools import partial

from hardware.adapter import Link
from hardware.events import Control
from hardware.gpio.header import Header
from hardware.gpio.options import GpioOptions
from hardware.gpio.output import PinOutput

OPEN_SECONDS = 20.0
CHECK_SECONDS = 1.0
WARM_UP_SECONDS = 60.0
"""A PIR sensor misfires for this long after it gets power."""
STUCK_SECONDS = 30.0
BLINK = (120,)

_WARMING_UP = "The presence sensor is warming up, and is ignored for its first minute."
_STUCK = "The button on GPIO {pin} is held down. Free it, or wire its normally open contact."


class GpioAdapter:
    name = "gpio"
    Options = GpioOptions

    def __init__(self, options: GpioOptions) -> None:
        self._options = options
        kinds = {button.kind for button in options.buttons}
        if options.keys or options.presence or options.led:
            kinds.add("controls")
        if options.buzzer:
            kinds.add("vibration")
        self.kinds = frozenset(kinds)
        self._outputs: dict[str, PinOutput] = {}
        # It outlasts a run, since the sensor keeps its power.
        self._warm_at: float | None = None

    def vibrate(self, pattern: Sequence[int]) -> None:
        """Play milliseconds on and off in turn, in place of a pattern that is still playing."""
        if buzzer := self._outputs.get("buzzer"):
            buzzer.play(pattern)

    def blink(self) -> None:
        if led := self._outputs.get("led"):
            led.play(BLINK)

    async def run(self, link: Link) -> None:
        if self._warm_at is None:
            self._warm_at = link.bus.clock() + WARM_UP_SECONDS
        header = Header(self._options.bounce_ms)
        link.on_exit(header.close)
        await link.call(header.open, OPEN_SECONDS)
        inputs = _Inputs(link, header, self._options, self._warm_at)
        try:
            # The buzzer first, so that it is held off whichever other pin fails.
            if pin := self._options.buzzer:
                level = not self._options.buzzer_active_low
                await link.call(partial(header.drive, pin, active_level=level))
                self._add_output(link, "buzzer", partial(header.write, pin), resting=False)
            await inputs.open()
            if pin := self._options.led:
                await link.call(partial(header.drive, pin, active_level=True))
                self._add_output(link, "led", partial(header.write, pin), resting=True)
            while True:
                for output in self._outputs.values():
                    output.check()
                link.working(await inputs.check())
                await asyncio.sleep(CHECK_SECONDS)
        finally:
            self._outputs = {}

    def _add_output(
        self, link: Link, name: str, write: Callable[[bool], None], *, resting: bool
    ) -> None:
        self._outputs[name] = output = PinOutput(name, write, resting=resting)
        link.on_exit(output.close)


class _Inputs:
    """The input pins. A button joins its pin to ground, and a presence sensor drives it high."""

    def __init__(self, link: Link, header: Header, options: GpioOptions, warm_at: float) -> None:
        self._link = link
        self._header = header
        self._loop = asyncio.get_running_loop()
        self._buttons = {button.pin: button for button in options.buttons}
        self._keys = options.keys
        self._presence = options.presence
        self._warm_at = warm_at
        self._pins = [*self._buttons, *self._keys, *filter(None, [self._presence])]
        self._active_since: dict[int, float | None] = {}

    async def open(self) -> None:
        for pin in self._pins:
            level = pin == self._presence
            await self._link.call(partial(self._header.watch, pin, self._edge, active_level=level))
        # What is held down already was not pressed now.
        now = self._link.bus.clock()
        active = await self._link.call(self._active_pins)
        self._active_since = {pin: now if pin in active else None for pin in self._pins}

    async def check(self) -> str:
        """Prove that the pins answer, and return a note for staff."""
        active = await self._link.call(self._active_pins)
        now = self._link.bus.clock()
        if self._presence in active:  # Someone who stays makes no new edge.
            self._act(self._presence, now)
        for pin in active:
            since = self._active_since[pin]
            if pin != self._presence and since is not None and now - since > STUCK_SECONDS:
                return _STUCK.format(pin=pin)
        return _WARMING_UP if self._presence and now < self._warm_at else ""

    def _active_pins(self) -> list[int]:
        return [pin for pin in self._pins if self._header.is_active(pin)]

    def _edge(self, pin: int) -> None:
        """Handle a pin's change, on the library's thread."""
        at, active = self._link.bus.clock(), self._header.is_active(pin)
        with contextlib.suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(self._settled, pin, active, at)

    def _settled(self, pin: int, active: bool, at: float) -> None:
        if not active:
            self._active_since[pin] = None
        elif self._active_since.get(pin) is None:
            self._active_since[pin] = at
            self._act(pin, at)

    def _act(self, pin: int, at: float) -> None:
        bus = self._link.bus
        if button := self._buttons.get(pin):
            bus.publish(self._link.event(button.kind, button.value, at))
        elif key := self._keys.get(pin):
            bus.control(Control(key, GpioAdapter.name))
        elif at >= self._warm_at:
            bus.control(Control("presence", GpioAdapter.name))
