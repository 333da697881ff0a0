"""The site's devices, kept in step with the story."""

import logging
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from PIL import Image

from hardware.adapter import Adapter
from hardware.bus import Bus
from hardware.gps import Fix, GpsAdapter
from hardware.health import Health, State
from hardware.registry import PluginError
from hardware.supervisor import Supervisor
from hardware.vision.model import installation_advice, model_file
from kiosk.engine.bindings import Bindings
from kiosk.engine.view import View
from kiosk.rea.program import Program
from kiosk.site.settings import Settings
from kiosk.site.settings.model import token_patterns
from kiosk.subscribers import Subscribers
from kiosk.visit.visit import Visit

if TYPE_CHECKING:
    from hardware.vision.adapter import RecogniserAdapter, ThingPictures

CONTROLS = frozenset({"controls"})
"""Keys, presence and the LED serve the screen, whatever the story."""

Phrases = tuple[str | None, ...]
"""Patterns for speech."""
ANY_PHRASE: Phrases = (None,)

log = logging.getLogger(__name__)


def phrases_for(program: Program, bindings: Bindings) -> Phrases:
    """What the microphone listens for during a visit, given the bindings in force."""
    return (*program.phrases, *bindings.phrases)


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


@runtime_checkable
class StandIn(Protocol):
    """Plays a device's part from each visit's beginning, whatever the settings come to say."""

    def begin_visit(self, bus: Bus, *, resumed: bool) -> None: ...


class Devices:
    """Builds and runs the adapters. `assumed` kinds count as available with no device."""

    def __init__(self, settings: Settings, bus: Bus, assumed: frozenset[str] = frozenset()) -> None:
        self.listening: Subscribers[[bool]] = Subscribers()
        """Told when the microphone starts or stops listening."""
        self.looking: Subscribers[[bool]] = Subscribers()
        """Told when the camera starts or stops looking for things."""
        self.recogniser: RecogniserAdapter | None = None
        self._things: ThingPictures | None = None
        self.fixes: Subscribers[[Fix]] = Subscribers()
        """Told of each raw fix, before the receiver's filter sees it."""
        self.gps_starts: Subscribers[[]] = Subscribers()
        """Told when the receiver's filter starts afresh."""
        self.adapters: list[Adapter] = []
        self.supervisor = Supervisor(bus, ())
        self._bus, self._simulated = bus, assumed
        self.settings = settings
        self._step = 0
        self._visit: Visit | None = None
        self._for_visitors: frozenset[str] = frozenset()
        self._for_staff: frozenset[str] = frozenset()
        self._kept: frozenset[str] = frozenset()
        self._staff_phrases = ANY_PHRASE
        self._attached: list[Adapter] = []
        self.fit(settings)
        self.supervisor.subscribe(self._tell_available)

    def fit(self, settings: Settings) -> None:
        """Builds anew each device whose table has changed. The others run on."""
        before, self.settings = self.settings.document, settings
        kept = {
            adapter.name: adapter
            for adapter in self.adapters
            if before.get(adapter.name) == settings.document.get(adapter.name)
        }
        self.adapters = [
            each for each in self.adapters if isinstance(each, StandIn) or each in self._attached
        ]
        played = {each.name for each in self.adapters}
        self._broken = {name: why for name, why in settings.broken.items() if name not in played}
        for name, build in settings.devices.items():
            if name in played:
                continue
            try:
                self.adapters.append(kept.get(name) or build())
            except PluginError as error:
                self._broken[name] = str(error)
        self._fit_recogniser()
        # A barcode scanner is a keyboard to us, so only the settings can tell of it.
        self._assumed = self._simulated | {"scan"} if settings.scanner else self._simulated
        self.kinds = self._assumed.union(*(adapter.kinds for adapter in self.adapters))
        self.microphone = next(
            (each for each in self.adapters if isinstance(each, Microphone)), None
        )
        if self.microphone:
            self.microphone.on_listening = self.listening.publish
        for adapter in self.adapters:
            if isinstance(adapter, GpsAdapter):
                adapter.on_fix = self.fixes.publish
                adapter.on_start = self.gps_starts.publish
        self._cameras = [each for each in self.adapters if isinstance(each, Camera)]
        self._feedback = [each for each in self.adapters if isinstance(each, Feedback)]
        self._expect()
        self.supervisor.fit(self.adapters)

    def _fit_recogniser(self) -> None:
        """Adds our recogniser, if it has a camera and a model, and the site has none of its own."""
        before, self.recogniser = self.recogniser, None
        has_own = "vision" in self._broken or any("vision" in each.kinds for each in self.adapters)
        if has_own or not model_file().is_file() or installation_advice():
            return
        from hardware.camera import CameraAdapter
        from hardware.vision.adapter import RecogniserAdapter

        for camera in [each for each in self.adapters if isinstance(each, CameraAdapter)][:1]:
            recogniser = before if before and before.camera is camera else RecogniserAdapter(camera)
            recogniser.things, recogniser.on_looking = self._things, self.looking.publish
            self.recogniser = recogniser
            self.adapters.append(recogniser)

    def look_for(self, things: "ThingPictures") -> None:
        """Names the things for the camera to know, and takes up a model that has just come."""
        self._things = things
        if self.recogniser:
            self.recogniser.things = things
        elif "vision" not in self.kinds and model_file().is_file():
            self.fit(self.settings)

    def attach(self, adapter: Adapter) -> None:
        """Adds an adapter that has no table of its own, and stays whatever the settings say."""
        self._attached.append(adapter)
        self.adapters.append(adapter)
        self.fit(self.settings)

    def adapter_for(self, kind: str) -> Adapter | None:
        """The adapter for a kind, a working one first. Ask each time: settings may replace it."""
        return next((each for each in (*self._up(), *self.adapters) if kind in each.kinds), None)

    def kinds_of(self, name: str) -> frozenset[str]:
        return next((each.kinds for each in self.adapters if each.name == name), frozenset())

    def want_for_staff(self, kinds: Iterable[str], phrases: Phrases = ANY_PHRASE) -> None:
        """Runs these kinds as well as the story's, until the next call. No kinds ends it."""
        self._for_staff, self._staff_phrases = frozenset(kinds), phrases
        self._expect()
        self._want(self._for_visitors)

    def keep_running(self, kinds: Iterable[str]) -> None:
        """Runs these kinds whatever the story or staff want, until the next call."""
        self._kept = frozenset(kinds)
        self._want(self._for_visitors)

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
        """The camera to aim with, unless it is known to be down."""
        return next((each for each in self._cameras if each in self._up()), None)

    async def run(self, visit: Visit | None = None) -> None:
        """Supervise until cancelled."""
        for name, advice in self._broken.items():
            log.warning("%s %s: %s", name, State.FAILED, advice)
        if visit:
            self.serve(visit)
        await self.supervisor.run()

    def serve(self, visit: Visit) -> None:
        """Serve this visit from now on."""
        self._visit = visit
        self._expect()
        self._step = visit.view.step
        for adapter in self.adapters:
            if isinstance(adapter, StandIn):
                adapter.begin_visit(self._bus, resumed=visit.resumed)
        self._want(visit.wanted_kinds | CONTROLS)
        visit.subscribe(lambda _: self._want(visit.wanted_kinds | CONTROLS))
        visit.subscribe(lambda _: self._expect())
        visit.subscribe(self._give_feedback)
        self._tell_available()

    def rest(self, kinds: frozenset[str]) -> None:
        """Runs only the keys, between visits, and these kinds, which can begin one."""
        self._visit = None
        self._expect()
        self._want(kinds | CONTROLS)

    def switch_off(self) -> None:
        """Runs nothing for visitors, as outside the opening hours, until `rest` or `serve`."""
        self._visit = None
        self._want(frozenset())

    def _want(self, for_visitors: frozenset[str]) -> None:
        self._for_visitors = for_visitors
        wanted = for_visitors | self._for_staff | self._kept
        if self.recogniser and "vision" in wanted:
            wanted |= {"scan"}  # It needs the camera's frames.
        self.supervisor.want(wanted.union(token_patterns(self.settings) if for_visitors else ()))

    def _expect(self) -> None:
        phrases = self._staff_phrases
        if self._visit and "listen" not in self._for_staff:
            phrases = phrases_for(self._visit.story.program, self._visit.bindings)
        if self.microphone:
            self.microphone.expect(phrases)

    def _tell_available(self) -> None:
        if self._visit:
            self._visit.set_available(self.available)

    def _up(self) -> list[Adapter]:
        health = self.supervisor.health
        up = [each for each in self.adapters if not health[each.name].state.is_down]
        has_camera = any(each in self._cameras for each in up)
        return [each for each in up if has_camera or each is not self.recogniser]

    def _give_feedback(self, view: View) -> None:
        answered = view.result not in ("ok", "refused") or view.step != self._step
        self._step = view.step
        for device in self._feedback:
            if answered:
                device.blink()
            if view.vibration:
                device.vibrate(view.vibration)
