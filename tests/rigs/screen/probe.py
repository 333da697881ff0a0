"""Runs `wayside ARGS` with a camera that sees SCENE, and reports what is in its window.

    python -m tests.rigs.screen.probe SCENE.png ARGS

Each line on standard input gets one line of JSON. The mouse and typing come from X. What X cannot
give is asked for on the line. `finger down|move|up ID X Y …` goes into SDL's own queue, as a
panel's driver would put it. `key NAME` and `locate LAT LNG` go on the real bus, `skip SECONDS`
moves its clock, and `pin NUMBER` presses a button on the GPIO rig, which is there if RIG_GPIO names
a folder for it. Presses are taken to be a second apart, or as `pace SECONDS` says.
The answer to `still` is held back until the screen has settled, or has had its chance to.
"""

import asyncio
import importlib
import json
import os
import sys
import threading
import time
from functools import partial, wraps
from pathlib import Path

from hardware.bus import Bus
from hardware.events import Control, Measurement
from hardware.supervisor import _Device
from tests.rigs.devices.camera import CameraRig
from tests.rigs.screen.fingers import push_finger
from tests.rigs.system import SystemFolder

STILL_FRAMES = 3
FRAMES_TO_SETTLE = 30


class Probe:
    def __init__(self, window, pins):
        from kivy.clock import Clock

        from kiosk.ui.toolkit.widgets.double_taps import DOUBLE_TAPS

        self._pace, self._pressed_at = 1.0, 0.0
        DOUBLE_TAPS.clock = self._next_press
        self._window, self._pins = window, pins
        self._still = 0
        self._touches = 0
        self._notices = []
        self._last_notice = None
        self._pulses = set()
        self._bus = None
        self._skipped = 0
        self._held_frames = None
        self._hold_camera_frames()
        _hurry_animations()
        window.bind(on_flip=self._drew, on_touch_down=self._touched, on_touch_up=self._touched)
        window.bind(on_touch_move=self._touched)
        Clock.schedule_interval(self._ticked, 0)

        def answer():
            # Not sys.stdin, whose lock a daemon thread must not hold at exit.
            while line := os.read(0, 65536):
                Clock.schedule_once(partial(self._obey, line.decode().split()))
            os._exit(1)  # The test has gone.

        threading.Thread(target=answer, daemon=True).start()

    def make_bus(self):
        self._bus = Bus(clock=lambda: time.monotonic() + self._skipped)
        return self._bus

    def _hold_camera_frames(self):
        """They wait for the answer to `still`, or a slow machine's viewfinder never would be."""
        from hardware.camera.adapter import CameraAdapter

        show_next = CameraAdapter.show_next

        def show(viewer, frame):
            if self._held_frames is None:
                viewer(frame)
            else:
                self._held_frames = [partial(viewer, frame)]

        CameraAdapter.show_next = lambda camera, viewer: show_next(camera, partial(show, viewer))

    def _next_press(self):
        self._pressed_at += self._pace
        return self._pressed_at

    def _obey(self, words, _):
        match words:
            case ["still"]:
                self._held_frames = []
                self._report_when_settled(FRAMES_TO_SETTLE)
                return
            case ["finger", *events]:
                for start in range(0, len(events), 4):
                    push_finger(self._window, *events[start : start + 4])
            case ["key", name]:
                self._bus.control(Control(name, "probe"))
            case ["locate", lat, lng]:
                fix = {"lat": float(lat), "lng": float(lng)}
                self._bus.measure(Measurement("location", fix, "probe", self._bus.clock()))
            case ["pin", number]:
                self._pins.press(int(number))
            case ["pace", seconds]:
                self._pace = float(seconds)
            case ["skip", seconds]:
                self._skipped += float(seconds)
        if words:
            self._still = 0
        self._report()

    def _ticked(self, _):
        from kiosk.app.flow import Flow
        from kiosk.app.navigation import Navigator
        from kiosk.app.preloader import Preloader
        from kiosk.ui.toolkit.style.pictures import Pictures
        from kiosk.visit.start_triggers import StartTriggers

        tasks = [[*_awaited(task)] for task in asyncio.all_tasks()]
        own = {getattr(each, "__code__", None) for each in vars(Pictures).values()}
        decoding = any(task[0] in own for task in tasks if task)
        waiting = (Flow.run, Navigator.wait, asyncio.Queue.get)
        changing = any(_is_in(task, Flow.run) and not _is_in(task, *waiting) for task in tasks)
        reading = (StartTriggers._listen, StartTriggers._bindings)
        hearing = any(_is_in(task, *reading) for task in tasks)
        loading = any(_is_in(task, Preloader.load_behind) for task in tasks)
        busy = hearing or decoding or changing or loading or (self._bus and self._bus.pending)
        self._still = 0 if busy else self._still + 1

    def _roots(self):
        return [pane.root for pane in self._window.children]

    def _touched(self, *_):
        self._touches += 1
        self._still = 0

    def _drew(self, _):
        """Notices and pulses are short-lived, so each is noted as it is drawn."""
        self._still = 0
        for root in self._roots():
            for widget in root.walk():
                if type(widget).__name__ == "Pulse":
                    self._pulses.add(widget.uid)
                if type(widget).__name__ == "Notice" and widget is not self._last_notice:
                    self._last_notice = widget
                    self._notices += [w.text for w in widget.walk() if hasattr(w, "text")]

    @property
    def _settled(self):
        return self._still >= STILL_FRAMES and not self._window.canvas.needs_redraw

    def _report_when_settled(self, frames):
        from kivy.clock import Clock

        if self._settled or not frames:
            self._report()
            held, self._held_frames = self._held_frames, None
            for show in held or ():
                show()
        else:
            Clock.schedule_once(lambda _: self._report_when_settled(frames - 1))

    def _report(self):
        whole = 0, 0, *self._window.size
        things = [thing for root in self._roots() for thing in self._things(root, whole)]
        report = {
            "things": things,
            "settled": self._settled and bool(things),
            "touches": self._touches,
            "notices": self._notices,
            "pulses": len(self._pulses),
            "devices": sum(
                _is_in([*_awaited(t)], _Device._keep_running) for t in asyncio.all_tasks()
            ),
            "has_nats": "nats" in sys.modules,
        }
        print(json.dumps(report), flush=True)

    def _things(self, widget, clip, inside=()):
        """What a visitor can see, and is not under a sheet."""
        kind = type(widget).__name__
        x, y = widget.to_window(*widget.pos)
        box = _overlap((x, y, *widget.size), clip)
        if box is None:
            return
        if widget.opacity == 0:
            return
        yield self._thing(kind, _text_of(widget), box, inside, widget)
        for target in getattr(widget, "targets", ()):
            left, bottom, width, height = target.rect
            if seen := _overlap((x + left, y + bottom, width, height), clip):
                yield self._thing("Target", target.text, seen, inside, None)
        children = widget.children
        if kind in ("VisitScreen", "Lobby", "StaffFrame") and widget.overlay.children:
            children = widget.overlay.children[:1]
        for child in reversed(children):
            yield from self._things(child, box if kind == "Scroller" else clip, (*inside, kind))

    def _thing(self, kind, text, box, inside, widget):
        x, y, width, height = box
        textures = [getattr(i, "texture", None) for i in widget.canvas.children] if widget else []
        return {
            "kind": kind,
            "text": text,
            "box": [x, self._window.height - y - height, width, height],
            "size": list(widget.size) if widget else [width, height],
            "spoken": getattr(widget, "spoken", ""),
            "inside": inside,
            "tappable": kind == "Target" or bool(getattr(widget, "action", None)),
            "longest_texture": max((max(t.size) for t in textures if t), default=0),
        }


def _hurry_animations():
    """Each is drawn at its start, middle and end, as on a very slow screen, but with no wait.

    Without a graphics card, the frames between would be most of the cost of a test.
    """
    from kivy.animation import Animation

    update = Animation._update

    @wraps(update)
    def in_halves(animation, elapsed):
        return update(animation, max(elapsed, animation.duration / 2))

    Animation._update = in_halves


def _is_in(awaited, *functions):
    """Takes the functions themselves, so that a rename fails here and weakens nothing."""
    return all(function.__code__ in awaited for function in functions)


def _awaited(task):
    coroutine = task.get_coro()
    while hasattr(coroutine, "cr_await"):
        yield coroutine.cr_code
        coroutine = coroutine.cr_await


def _text_of(widget):
    if type(widget).__name__ == "Ring":
        return next(
            filter(None, (_text_of(w) for w in widget.parent.walk() if w is not widget)), ""
        )
    if type(widget).__name__ == "Card":
        return widget.card.id
    if type(widget).__name__ == "TextField":
        return widget.value
    return getattr(widget, "text", "") or getattr(widget, "icon", "") or ""


def _overlap(one, other):
    left, bottom = max(one[0], other[0]), max(one[1], other[1])
    right = min(one[0] + one[2], other[0] + other[2])
    top = min(one[1] + one[3], other[1] + other[3])
    return (left, bottom, right - left, top - bottom) if right > left and top > bottom else None


def _gpio_rig():
    if folder := os.environ.get("RIG_GPIO"):
        import pytest

        from tests.rigs.devices.gpio import header_pins

        return header_pins(pytest.MonkeyPatch(), folder)
    return None


def _system_rig():
    if folder := os.environ.get("RIG_SYSTEM"):
        import pytest

        SystemFolder(folder).put_in_place(pytest.MonkeyPatch())


def main():
    pins = _gpio_rig()
    _system_rig()
    module = importlib.import_module("kiosk.ui.window")
    open_window, probes = module.open_window, []

    def open_and_probe(*args, **options):
        window = open_window(*args, **options)
        probes.append(probe := Probe(window, pins))
        importlib.import_module("kiosk.app.main").Bus = probe.make_bus
        return window

    module.open_window = open_and_probe
    with CameraRig(Path(sys.argv.pop(1))):
        importlib.import_module("kiosk.cli").main()


if __name__ == "__main__":
    main()
