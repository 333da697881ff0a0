"""The real `wayside run` in a child process, on a display of its own, worked by finger.

with Kiosk(folder, story) as kiosk:
    kiosk.tap("Open the door")
    kiosk.see("It creaks.")
"""

import contextlib
import json
import os
import re
import select
import subprocess
import sys
import time
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from PIL import ImageGrab

from kiosk.storage.store import Store

ROOT = Path(__file__).parents[3]
PATIENCE = 60
"""Seconds. Nothing waits this long unless it is about to fail."""


@dataclass(frozen=True)
class Thing:
    """A widget, or some tappable words.

    `box` is the left, top, width and height of what can be seen of it, and `size` is all of it.
    """

    kind: str
    text: str
    box: list
    size: list
    spoken: str
    inside: list
    tappable: bool
    longest_texture: int

    @property
    def clipped(self):
        return any(seen < whole - 1 for seen, whole in zip(self.box[2:], self.size, strict=True))

    def point(self, across=0.5, down=0.5):
        left, top, width, height = self.box
        return round(left + width * across), round(top + height * down)


class Kiosk(contextlib.ExitStack):
    """`folder` holds its data, its settings, its log and what its camera sees.

    It gets past the attract screen unless `begin` is false, and never resets unless the settings
    speak of `idle_after`. `preferences` are those of a visitor who has already set them.
    """

    launcher = ("-m", "tests.rigs.screen.probe")
    patience = PATIENCE
    rotation = 0
    """Set it to the screen's, and `tap_at` and `click` take points of the turned picture."""

    def __init__(
        self,
        folder,
        *arguments,
        size=(720, 1280),
        settings="",
        environment=None,
        begin=True,
        preferences=None,
    ):
        super().__init__()
        self.size, self._extra_environment, self._begin = size, environment or {}, begin
        (folder / "settings.toml").write_text(_never_idle(settings))
        if preferences:
            with contextlib.closing(Store(folder / "data" / "wayside.db")) as store:
                record = {"edition": None, "preferences": {"language": "en"} | preferences}
                store.save_visit("", record)
        self._scene, self._log = folder / "scene.png", folder / "kiosk.log"
        self._command = [sys.executable, *self.launcher, self._scene, "run", *arguments]
        self._command += ["--size", "{}x{}".format(*size), "--data", folder / "data"]
        self._command += ["--settings", folder / "settings.toml"]

    def __enter__(self):
        try:
            self._start_display()
            self.start()
        except BaseException:
            super().__exit__(None, None, None)
            raise
        return self

    def __exit__(self, failure, *details):
        super().__exit__(failure, *details)
        assert failure or "Traceback" not in self.log, self.log

    def start(self):
        with self._log.open("a") as log:
            self.process = self._spawn(
                self._command, stdin=subprocess.PIPE, stderr=log, env=self._environment, cwd=ROOT
            )
        self.settle()
        if self._begin and self.things(kind="Attract"):
            self.key("select")
            self.see(kind="VisitScreen")

    @property
    def log(self):
        return self._log.read_text()

    # Looking

    def report(self, order=""):
        with contextlib.suppress(BrokenPipeError):
            os.write(self.process.stdin.fileno(), f"{order}\n".encode())
        line = _read_line(self.process, self.patience)
        assert line, f"The kiosk has gone, or hangs:\n{self.log}"
        return json.loads(line)

    def wait(self, condition, what, order=""):
        """Poll until the condition makes something of a report."""
        deadline = time.monotonic() + PATIENCE
        while not (found := condition(report := self.report(order))):
            shown = [thing["text"][:60] for thing in report["things"] if thing["text"]]
            assert time.monotonic() < deadline, f"Waited for {what}, saw {shown}\n{self.log}"
            time.sleep(0.02)
        return found

    def settle(self):
        self._when_still(lambda _: True, "a still screen")

    def things(self, text="", **wanted):
        """What is on the screen once it is still."""
        report = self._when_still(lambda report: report, "a still screen")
        return _matching(report, text, **wanted)

    def texts(self, **wanted):
        return [thing.text for thing in self.things(**{"kind": "Text"} | wanted)]

    def see(self, text="", **wanted):
        """Wait for something that has this text in it. An exact match comes first."""
        found = self._when_still(lambda r: _matching(r, text, **wanted), f"{text!r} {wanted}")
        return min(found, key=lambda thing: thing.text != text)

    def notices(self):
        return self.report()["notices"]

    @contextlib.contextmanager
    def answered_with(self, notice):
        before = len(self.notices())
        yield
        self.wait(lambda report: report["notices"][before:] == [notice], repr(notice))

    def screenshot(self):
        self.settle()
        return ImageGrab.grab(xdisplay=self._environment["DISPLAY"])

    # Doing

    def tap(self, text, *, anywhere=False, **wanted):
        """Tap a control that has this text, or `anywhere` that the text is."""
        if not anywhere:
            wanted["tappable"] = True
        self.tap_at(*self.see(text, **wanted).point())

    def menu(self, text):
        """Tap one of the bar's controls, whether or not it is folded into the menu."""
        if not self.things(spoken=text, within="Bar"):
            self.tap("", spoken="Menu")
            return self.tap(text, within="Menu")
        return self.tap("", spoken=text, within="Bar")

    def tap_at(self, x, y):
        point = self._on_panel(x, y)
        self.fingers("down", 0, *point, "up", 0, *point)

    def press(self, x, y, finger=0):
        self.fingers("down", finger, x, y)

    def release(self, x, y, finger=0):
        self.fingers("up", finger, x, y)

    def move(self, x, y, finger=0):
        """Move a finger that is down."""
        self.fingers("move", finger, x, y)

    def fingers(self, *events):
        """Four words for each: down, move or up, the finger's number, x and y. All in one frame."""
        before = self.report(f"finger {' '.join(map(str, events))}")["touches"]
        self._await_touches(before + len(events) // 4)

    def click(self, x, y, button=1):
        """With the mouse. Buttons 4 and 5 are its wheel."""
        before = self.report()["touches"]
        self.xdotool("mousemove", *self._on_panel(x, y), "click", button)
        self._await_touches(before + (2 if button == 1 else 1))

    def drag(self, start, end):
        self.press(*start)
        self.move(*end)
        self.release(*end)

    def type(self, text):
        """Type on a USB keyboard, or as a scanner does, and end with Enter."""
        self.xdotool("type", "--delay", 4, "--args", 1, text, "key", "Return")

    def key(self, *names):
        """Put controls on the bus, as GPIO keys do."""
        for name in names:
            self.report(f"key {name}")
            self.settle()

    def ring(self):
        """The first words of what the keys' ring is on."""
        return self.see(kind="Ring").text

    def select(self, text):
        """Press `next` until the ring is on this text, and then `select`."""
        for _ in range(60):
            if self.things(text, kind="Ring"):
                return self.key("select")
            self.key("next")
        raise AssertionError(f"The ring never came to {text!r}")

    def skip(self, seconds):
        self.report(f"skip {seconds}")
        self.settle()

    def show_camera(self, image):
        image.save(draft := self._scene.with_name("draft.png"))
        draft.replace(self._scene)

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        subprocess.run(command, env=self._environment, check=True, timeout=PATIENCE)

    def _when_still(self, condition, what):
        return self.wait(lambda report: report["settled"] and condition(report), what, "still")

    def _on_panel(self, x, y):
        width, height = self.size
        turned = {0: (x, y), 90: (y, height - x), 180: (width - x, height - y), 270: (width - y, x)}
        return turned[self.rotation]

    def _await_touches(self, count):
        self.wait(lambda report: report["touches"] >= count, "the touch to arrive")

    def _start_display(self):
        self._environment = os.environ | self.enter_context(virtual_display(self.size))
        self._environment |= self._extra_environment

    def _spawn(self, command, **options):
        return self.enter_context(_running(command, **options))


@contextlib.contextmanager
def virtual_display(size):
    """Gives the variables that send a window to it."""
    screen = "{}x{}x24".format(*size)
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", screen, "-nolisten", "tcp", "-noreset"]
    with _running(command, stderr=subprocess.DEVNULL) as server:
        number = _read_line(server).strip()
        assert number, "Xvfb did not start"
        # More drawing threads than this only take turns with the other tests.
        yield {"DISPLAY": f":{number}", "SDL_VIDEODRIVER": "x11", "LP_NUM_THREADS": "0"}


@contextlib.contextmanager
def _running(command, **options):
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process
        finally:
            _stop(process)


def _never_idle(settings):
    if "idle_after" in settings:
        return settings
    if "[visit]" in settings:
        return settings.replace("[visit]", "[visit]\nidle_after = 0")
    return f"visit.idle_after = 0\n{settings}"


@cache
def _widget_classes():
    sources = (path.read_text() for path in (ROOT / "kiosk/ui").rglob("*.py"))
    return {name for source in sources for name in re.findall(r"^class (\w+)", source, re.M)}


def _matching(report, text, *, within=None, **wanted):
    # Or else a test that expects none would go on passing after a rename.
    unknown = {within, wanted.get("kind")} - {None} - _widget_classes()
    assert not unknown, f"There is no such widget: {unknown}"
    return [
        Thing(**thing)
        for thing in report["things"]
        if text in thing["text"]
        and (within is None or within in thing["inside"])
        and all(thing[key] == value for key, value in wanted.items())
    ]


def _read_line(process, patience=PATIENCE):
    ready, _, _ = select.select([process.stdout], [], [], patience)
    return process.stdout.readline() if ready else ""


def _stop(process):
    process.terminate()
    try:
        process.wait(PATIENCE)
    except subprocess.TimeoutExpired:
        process.kill()
        raise
