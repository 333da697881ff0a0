"""The site's devices, kept in step with the story."""

import logging
from collections.abc import Callable, Sequence
from typing import Protocol, runtime_checkable

from PIL import Image

from hardware.adapter import Adapter
from hardware.bus import Bus
from hardware.health import Health, State
from hardware.registry import PluginError
from hardware.supervisor import Supervisor
from kiosk.engine.view import View
from kiosk.station.settings import Settings
from kiosk.station.station import Station

CONTROLS = frozenset({"controls"})
"""Keys, presence and the LED serve the screen, whatever the story."""

log = logging.getLogger(__name__)


@runtime_checkable
class Microphone(Protocol):
    on_listening: Callable[[bool], None]

    @property
    def listening(self) -> bool: ...

    @property
    def push_to_talk(self) -> bool: ...

    def talk(self) -> None: ...

    def expect(self, patterns: Sequence[str | None]) -> None: ...


@runtime_checkable
class Camera(Protocol):
    def show_next(self, viewer: Callable[[Image.Image], None]) -> None: ...


@runtime_checkable
class Feedback(Protocol):
    def vibrate(self, pattern: Sequence[int]) -> None: ...

    def blink(self) -> None: ...


class Devices:
    """`assumed` are kinds that count as available with no device, as under the simulator."""

    def __init__(self, settings: Settings, bus: Bus, assumed: frozenset[str] = frozenset()) -> None:
        # A barcode scanner is a keyboard to us, so only the settings can tell of it.
        self._assumed = assumed | {"scan"} if settings.scanner else assumed
        self._step = 0
        self._station: Station | None = None
        self._broken = dict(settings.broken)
        self.adapters: list[Adapter] = []
        for name, build in settings.devices.items():
            try:
                self.adapters.append(build())
            except PluginError as error:
                self._broken[name] = str(error)
        self.kinds = self._assumed.union(*(adapter.kinds for adapter in self.adapters))
        self.microphone = next(
            (each for each in self.adapters if isinstance(each, Microphone)), None
        )
        self.supervisor = Supervisor(bus, self.adapters)
        self.supervisor.subscribe(self._tell_available)
        self._cameras = [each for each in self.adapters if isinstance(each, Camera)]
        self._feedback = [each for each in self.adapters if isinstance(each, Feedback)]

    @property
    def health(self) -> dict[str, Health]:
        broken = {name: Health(State.FAILED, advice) for name, advice in self._broken.items()}
        return self.supervisor.health | broken

    @property
    def available(self) -> frozenset[str]:
        """The kinds of all devices that are not known to be down."""
        return self._assumed.union(*(adapter.kinds for adapter in self._up()))

    @property
    def camera(self) -> Camera | None:
        """The one to aim with, unless it is known to be down."""
        return next((each for each in self._cameras if each in self._up()), None)

    async def run(self, station: Station | None = None) -> None:
        """Supervise until cancelled."""
        for name, advice in self._broken.items():
            log.warning("%s %s: %s", name, State.FAILED, advice)
        if station:
            self.follow(station)
        await self.supervisor.run()

    def follow(self, station: Station) -> None:
        """Serve this visit from now on."""
        self._station = station
        if self.microphone:
            self.microphone.expect(station.story.program.phrases)
        self._step = station.view.step
        self.supervisor.want(station.wanted_kinds | CONTROLS)
        station.subscribe(lambda _: self.supervisor.want(station.wanted_kinds | CONTROLS))
        station.subscribe(self._give_feedback)
        self._tell_available()

    def rest(self, kinds: frozenset[str]) -> None:
        """Between visits: only the keys, and these kinds, which can begin one."""
        self._station = None
        self.supervisor.want(kinds | CONTROLS)

    def _tell_available(self) -> None:
        if self._station:
            self._station.set_available(self.available)

    def _up(self) -> list[Adapter]:
        health = self.supervisor.health
        return [each for each in self.adapters if not health[each.name].state.is_down]

    def _give_feedback(self, view: View) -> None:
        answered = view.result not in ("ok", "refused") or view.step != self._step
        self._step = view.step
        for device in self._feedback:
            if answered:
                device.blink()
            if view.vibration:
                device.vibrate(view.vibration)
