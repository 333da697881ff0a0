"""All that is in the window, and where its touches and keys go."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from hardware.bus import Bus
from hardware.events import Arrival, Control, Delivery, Fenced, Measurement, TriggerEvent
from hardware.scanner import KeyboardScanner
from kiosk.engine.commands import Input
from kiosk.engine.state.sensors import LIFETIME
from kiosk.engine.state.step_log import StepEvent
from kiosk.engine.view import View
from kiosk.field.movement import MovementDetector
from kiosk.rea.input_kinds import PROP
from kiosk.site.settings import Settings
from kiosk.ui.base.indicators import Indicators
from kiosk.ui.base.screen import BaseScreen
from kiosk.ui.base.staff_gesture import Gesture
from kiosk.ui.base.stuck_sensor import StuckSensorFilter
from kiosk.ui.guard import guarded
from kiosk.ui.shell.focus import Focus
from kiosk.ui.shell.idle import TRYING_SECONDS, WALKED_METRES, Idle, Sleep
from kiosk.ui.shell.keys import Keys, Move
from kiosk.ui.shell.recording_strip import RecordingStrip
from kiosk.ui.shell.simulator import Simulator
from kiosk.ui.staff.base.frame import StaffFrame
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.widgets.box import Action, Box, Size
from kiosk.ui.toolkit.widgets.double_taps import DOUBLE_TAPS
from kiosk.ui.toolkit.widgets.sheets import Notice
from kiosk.ui.toolkit.widgets.text_field import TextField
from kiosk.visit.devices import Devices


@dataclass(frozen=True)
class RootHost:
    """What the root widget asks of the kiosk."""

    say: Callable[[str], None]
    """Speaks, if the visitor has asked to be read to."""
    holds_reset: Callable[[], bool]
    reset: Action
    staff: Action
    """Asks for staff mode."""
    awaits_place: Callable[[], bool]
    wake: Action
    """Asks for a frame without delay."""
    light: Callable[[bool], None]
    """Turns the backlight on or off."""


class RootWidget(Box):
    """The screen and the layers over it. `labels` gives the simulator's pictures, if it is on."""

    def __init__(
        self,
        style: Style,
        window: Any,
        screen: BaseScreen,
        bus: Bus,
        host: RootHost,
        *,
        settings: Callable[[], Settings],
        labels: Callable[[], Sequence[Path]] | None,
        devices: Devices,
        strip: RecordingStrip,
    ) -> None:
        super().__init__(*window.size)
        self._style, self._window, self._screen, self._host = style, window, screen, host
        self._counting = self._is_looking = False
        self._clock, self._devices = bus.clock, devices
        self._used_at = self._acted_at = self._fixed_at = -math.inf
        self._is_visitors_input = False
        self.news = Box(0, 0)
        """For words that outlast a change of what is under them."""
        self._strip = strip
        strip.resized.subscribe(guarded(self._lay_out))
        self._stuck_sensor = StuckSensorFilter(bus.clock)
        self._movement = MovementDetector(WALKED_METRES)
        self._keys = Keys(
            KeyboardScanner(bus), self._field, self._move, swiping=lambda: bool(self._screen.swipe)
        )
        self._simulator = None if labels is None else Simulator(bus, labels, self._lay_out)
        self._focus = Focus(style, lambda: self._idle.sheet or self._screen.top_layer(), host.say)
        self._indicators = Indicators(
            style, bus.clock, lambda wanted: self._screen.make_way(wanted)
        )
        self._idle = Idle(
            style,
            lambda: 0 if settings().visit.handheld else settings().visit.idle_after,
            bus.clock,
            held=lambda: strip.is_recording or host.holds_reset(),
            warn=lambda: host.say(self._style.tr("Are you still there?")),
            reset=host.reset,
            awaits_others=lambda: self._screen.awaits_others,
            awaits_fix=self._awaits_fix,
        )
        self._sleep = Sleep(
            lambda: self._screen.dark_after or settings().screen.sleep_after,
            bus.clock,
            self._is_busy,
            self._light,
        )
        self.show(style, screen)
        devices.listening.subscribe(guarded(self._indicators.set_listening))
        devices.looking.subscribe(guarded(self._set_looking))
        self._gesture = Gesture(window, bus.clock, host.staff)
        bus.subscribe(guarded(self._on_arrival))
        window.bind(
            on_textinput=self._typed,
            on_key_down=lambda _, key, *__: self._keys.pressed(key),
            on_key_up=lambda _, key, *__: self._keys.released(key),
            on_drop_file=self._dropped,
        )

    def show(self, style: Style, screen: BaseScreen) -> None:
        self._counting, self._acted_at = False, self._clock()
        self._idle.stir()
        self.swap(style, screen)
        self._indicators.count(None)

    def swap(self, style: Style, screen: BaseScreen) -> None:
        self._screen = screen
        self._host.wake()
        self.clear_widgets()
        # The indicators are over the dark, which must never hide a live microphone.
        over = self._idle, self._sleep, self.news, self._indicators, self._strip, self._simulator
        for layer in (screen, *over):
            if layer:
                self.add_widget(layer)
        self.rebuild(style)
        self._set_looking(self._is_looking)

    def _set_looking(self, is_looking: bool) -> None:
        """The sign is for visitors. On a staff page it would only hide the title."""
        self._is_looking = is_looking
        self._indicators.set_looking(is_looking and not isinstance(self._screen, StaffFrame))

    @property
    def unused_for(self) -> float:
        """Seconds since the last touch, key, input or stretch of a walk."""
        return self._clock() - self._used_at

    def forget_visitor(self) -> None:
        self._focus.hide()
        self._keys.forget_person()
        self._movement = MovementDetector(WALKED_METRES)

    def rebuild(self, style: Style) -> None:
        self._style, Box.mirrored = style, style.rtl
        self.size = self.news.size = self._window.size
        self._lay_out()

    def tell(self, notice: Callable[[Size], Notice]) -> None:
        self._screen.put_notice(self.news, notice)

    def _light(self, is_on: bool) -> None:
        self._screen.is_lit = is_on
        self._host.light(is_on)

    def follow(self, view: View) -> None:
        self._host.wake()
        self._sleep.stir()
        self._counting = view.countdown is not None
        # Any other answer may repeat an old countdown, which would make the seconds go back.
        if view.result == "ok" or view.countdown is None:
            self._indicators.count(view.countdown)
        if view.vibration:
            self._indicators.pulse()

    def observe(self, event: StepEvent) -> None:
        """Counts an input that turns the page as a touch, for the idle timers."""
        command, view, before = event.command, event.view, event.before
        is_visitors = (
            isinstance(command, Input) and command.kind != PROP and self._is_visitors_input
        )
        if is_visitors and view.step != before.step and view.page != before.page:
            self.stir()

    def on_touch_down(self, touch: Any) -> bool:
        self._screen.attended()
        woke = not self._idle.is_on_new_visit(*touch.pos) and self.stir()
        if self._screen.collide_point(*touch.pos):
            self._focus.hide()
            if woke:
                DOUBLE_TAPS.note(touch.spos)
                return True
        return super().on_touch_down(touch)

    def _is_busy(self) -> bool:
        is_staff = self._strip.is_recording or isinstance(self._screen, StaffFrame)
        return self._counting or self._idle.warning or is_staff

    def stir(self) -> bool:
        """Restarts the idle timers. Returns whether that woke the screen or ended the warning."""
        self._host.wake()
        self._used_at = self._acted_at = self._clock()
        return any([self._sleep.stir(), self._idle.stir()])

    def note_attempt(self) -> None:
        """Counts an input as use, but only soon after a touch: a label may lie in view all day."""
        self._host.wake()
        self._sleep.stir()
        if self._clock() - self._acted_at < TRYING_SECONDS:
            self._used_at = self._clock()
            self._idle.stir()

    def _awaits_fix(self) -> bool:
        has_none = self._clock() - self._fixed_at > LIFETIME
        return has_none and "location" in self._devices.available and self._host.awaits_place()

    def _on_arrival(self, arrival: Arrival) -> None:
        match arrival:
            case Control("presence"):
                # Whoever walks up may be the next visitor, so it keeps no visit alive.
                self._sleep.stir()
            case Control("talk"):
                if not self.stir() and (talk := self._screen.talk):
                    talk()
            case Control("left" | "right" as side) if self._screen.swipe:
                self._move(side)
            case Control(name):
                # Away from a card, left and right do for next and select.
                self._move("next" if name in ("next", "left") else "select")
            case Delivery(TriggerEvent(kind)) | Fenced(kind) if kind != PROP:
                # A prop may speak to every kiosk, whoever is there, and so may a stuck sensor.
                self._is_visitors_input = self._stuck_sensor.is_visitor()
                if self._is_visitors_input:
                    self.note_attempt()
            case Measurement("location", {"lat": lat, "lng": lng} as fix):
                self._fixed_at = self._clock()
                has_moved = self._movement.is_passed_at(lat, lng, fix.get("acc"))
                if has_moved and self._host.awaits_place():
                    self._used_at = self._acted_at = self._clock()
                    self._idle.stir()

    def _move(self, move: Move) -> None:
        actions: dict[Move, Action] = {
            "next": self._focus.next,
            "previous": self._focus.previous,
            "select": self._select,
            "close": self._screen.escape,
            "staff": self._host.staff,
            "left": partial(self._swipe, 0),
            "right": partial(self._swipe, 1),
        }
        self._screen.attended()
        is_steering = move in ("next", "previous") or (move == "select" and self._focus.shown)
        if self._idle.warning and is_steering:
            self._idle.count_again()
            actions[move]()
        elif self.stir() and move != "staff":
            DOUBLE_TAPS.note()
        else:
            actions[move]()

    def _select(self) -> None:
        if self._focus.shown or not (shortcut := self._screen.shortcut):
            self._focus.select()
        elif not DOUBLE_TAPS.is_second_tap():
            DOUBLE_TAPS.note()
            shortcut()

    def _swipe(self, side: int) -> None:
        self._focus.hide()
        if swipe := self._screen.swipe:
            swipe(side)

    def _lay_out(self) -> None:
        style, screen = self._style, self._screen
        screen.rebuild(style, self._make_room())
        screen.y = self.height - screen.height
        self._focus.style = style
        self._sleep.stir()
        self._idle.pos = self._sleep.pos = self._indicators.pos = screen.pos
        self._sleep.size = screen.size
        self._idle.rebuild(style, screen.size)
        self._indicators.rebuild(style, screen.size)

    def _make_room(self) -> tuple[float, float]:
        """Draw the simulator and the strip, and say how much is left for the story."""
        strip, taken = self._strip, 0.0
        if self._simulator:
            self._simulator.rebuild(self._style, self.width, self.height * 0.42)
            taken = self._simulator.height
        strip.y = taken
        strip.rebuild(self._style, self.width, in_staff_mode=isinstance(self._screen, StaffFrame))
        return self.width, self.height - strip.top

    def _field(self, by_person: bool) -> TextField | None:
        """The text field that gets the keys. Without a simulator, they may be a scanner's."""
        if self._simulator:
            return self._simulator.field or self._screen.field
        field = self._screen.field
        return field if field and (by_person or field.takes_scans) else None

    def _typed(self, _: object, text: str) -> None:
        if self._screen.field:
            self.stir()
            self._screen.attended()
        else:
            self.note_attempt()
        self._keys.typed(text)

    def _dropped(self, _: object, path: bytes, *__: object) -> None:
        if self._simulator:
            self._simulator.feed(Path(os.fsdecode(path)))
