"""The red strip that is under every screen while a walk is recorded."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kivy.clock import Clock

from kiosk.field.recording.entries import Note
from kiosk.field.recording.recorder import Recorder
from kiosk.field.recording.walk import Walk
from kiosk.text import counted
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.style import DAYLIGHT, MARKS
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import WHITE
from kiosk.ui.toolkit.widgets import fingers
from kiosk.ui.toolkit.widgets.box import Action, Box, Tappable, column, row

WORDS_SECONDS = 10
"""How long the strip offers to take words for a new note."""
FAREWELL_SECONDS = 60
"""How long it says why a recording stopped by itself."""


FirstPage = Callable[[Staff], Page]


class RecordingStrip(Box):
    """It has no height while it has nothing to say, and calls `resized` when that changes.

    Whoever started the walk knew the PIN, so only a restart sends them through the `gate` again.
    """

    def __init__(
        self,
        recorder: Recorder,
        clock: Callable[[], float],
        call_staff: Callable[[FirstPage], None],
        gate: FirstPage,
    ) -> None:
        super().__init__(0, 0)
        self.resized: Action = lambda: None
        self._recorder, self._clock = recorder, clock
        self._call_staff, self._gate = call_staff, gate
        self._style: Style | None = None
        self._in_staff_mode = False
        self._farewell, self._farewell_until = "", -math.inf
        self._said: tuple[str, str] | None = None
        Clock.schedule_interval(self._tick, 0)

    @property
    def is_recording(self) -> bool:
        return self._recorder.walk is not None

    def rebuild(self, style: Style, width: float, *, in_staff_mode: bool) -> None:
        self._style, self.width, self._in_staff_mode = style, width, in_staff_mode
        self._draw()

    def say_farewell(self, why: str) -> None:
        self._farewell, self._farewell_until = why, self._clock() + FAREWELL_SECONDS

    def _tick(self, _: float) -> None:
        """Not under a finger, whose tap would be lost."""
        if self._words() != self._said and not fingers.is_any_in_use():
            height = self.height
            self._draw()
            if self.height != height:
                self.resized()

    def _words(self) -> tuple[str, str] | None:
        if not (walk := self._recorder.walk):
            is_news = self._farewell and self._clock() < self._farewell_until
            return ("The walk is no longer recorded", self._farewell) if is_news else None
        if note := self._fresh_note(walk):
            offer = "" if self._in_staff_mode else " Tap to add words."
            return "Recording a walk", f"{note.title} is dropped.{offer}"
        if walk.confirm_by is not None:
            minutes = max(1, math.ceil((walk.confirm_by - walk.seconds) / 60))
            return "Recording a walk", f"Restarted. It stops in {minutes} min."
        parts = f"{walk.seconds // 60:.0f} min", counted(len(walk.notes), "note")
        return "Recording a walk", " · ".join((*parts, "GPS on" if walk.fix else "No fix"))

    def _fresh_note(self, walk: Walk) -> Note | None:
        note = walk.notes.get(max(walk.notes, default=0))
        return note if note and not note.words and walk.seconds - note.at < WORDS_SECONDS else None

    def _draw(self) -> None:
        self.clear_widgets()
        self._said, self.height = self._words(), 0
        if not self._said or not (style := self._style):
            return
        walk, metrics = self._recorder.walk, style.metrics
        w, pad = Widgets(replace(style, theme=DAYLIGHT), self.width, 0), metrics.px(8)
        buttons = row(self._buttons(w, walk), pad)
        # On a narrow screen the words have a line to themselves.
        is_stacked = bool(walk) and buttons.width > self.width * 0.55
        room = self.width - pad - (pad if is_stacked else buttons.width + pad)
        words = self._sign(w, walk, self._said, room)
        below = buttons.height + pad if is_stacked else 0
        ground = Box(self.width, words.height + 2 * pad + below)
        with ground.canvas:
            shapes.fill(MARKS["bad" if walk else "off"][1], ground.rect)
        ground.put(words, pad, pad)
        ground.put(buttons, self.width - buttons.width - pad, ground.height - buttons.height - pad)
        self.height = ground.height
        self.put(ground)

    def _sign(self, w: Widgets, walk: Walk | None, said: tuple[str, str], width: float) -> Box:
        dot = w.style.metrics.px(26) if walk else 0
        start = dot + 2 * w.gap
        title = w.words(said[0], replace(w.body, bold=True), WHITE, width - start, 1)
        detail = w.words(said[1], w.small, WHITE, width - start, 1 if walk else None)
        words = column([title, detail], 0)
        opens = self._open_walk if walk and not self._in_staff_mode else None
        sign = Tappable(width, max(w.style.metrics.touch, words.height), opens)
        if dot:
            with sign.canvas:
                shapes.panel(WHITE, (w.gap, (sign.height - dot) / 2, dot, dot), dot)
        sign.put(words, start)
        return sign

    def _buttons(self, w: Widgets, walk: Walk | None) -> list[Box]:
        if not walk:
            return [w.button("OK", lambda: self.say_farewell(""))]
        note = w.button("Note", self._drop_note, icon="write")
        if self._in_staff_mode:
            return [note]
        if walk.confirm_by is None:
            middle = w.button("Places", lambda: self._call_staff(_places))
        else:
            middle = w.button("Carry on", lambda: self._call_staff(self._gate))
        return [w.button("Stop", lambda: self._call_staff(_walk_under_way)), middle, note]

    def _drop_note(self) -> None:
        if walk := self._recorder.walk:
            walk.drop_note()

    def _open_walk(self) -> None:
        if walk := self._recorder.walk:
            self._call_staff(partial(_walk_under_way, note=self._fresh_note(walk)))


def _places(staff: Staff) -> Page:
    """Staff's pages are imported only when they are wanted, to spare memory."""
    from kiosk.ui.staff.field import FieldPage

    return FieldPage(staff)


def _walk_under_way(staff: Staff, note: Note | None = None) -> Page:
    from kiosk.ui.staff.walk_notes import WalkUnderWay

    return WalkUnderWay(staff, note=note)
