"""The red strip that is under every screen while a walk is recorded."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from kivy.clock import Clock

from kiosk.field.recording.entries import Note
from kiosk.field.recording.recorder import Recorder
from kiosk.field.recording.walk import Walk
from kiosk.subscribers import Subscribers
from kiosk.text import counted
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.style import DAYLIGHT, MARKS
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.style import shapes
from kiosk.ui.toolkit.style.style import Style
from kiosk.ui.toolkit.style.theme import WHITE
from kiosk.ui.toolkit.widgets import fingers
from kiosk.ui.toolkit.widgets.box import Box, Tappable, column, row

WORDS_SECONDS = 10
"""How long the strip offers to take words for a new note."""
STOP_REASON_SECONDS = 60
"""How long it says why a recording stopped by itself."""


FirstPage = Callable[[Staff], Page]


class RecordingStrip(Box):
    """The strip, which has no height while empty, and publishes `resized` when that changes.

    Whoever started the walk knew the PIN, so only a restart sends them to the `pin_page` again.
    """

    def __init__(
        self,
        recorder: Recorder,
        clock: Callable[[], float],
        call_staff: Callable[[FirstPage], None],
        pin_page: FirstPage,
    ) -> None:
        super().__init__(0, 0)
        self.resized: Subscribers[[]] = Subscribers()
        self._recorder, self._clock = recorder, clock
        self._call_staff, self._pin_page = call_staff, pin_page
        self._style: Style | None = None
        self._in_staff_mode = False
        self._stop_reason, self._stop_reason_until = "", -math.inf
        self._shown: tuple[str, str] | None = None
        Clock.schedule_interval(self._tick, 0)

    @property
    def is_recording(self) -> bool:
        return self._recorder.walk is not None

    def rebuild(self, style: Style, width: float, *, in_staff_mode: bool) -> None:
        self._style, self.width, self._in_staff_mode = style, width, in_staff_mode
        self._draw()

    def show_stop_reason(self, why: str) -> None:
        self._stop_reason, self._stop_reason_until = why, self._clock() + STOP_REASON_SECONDS

    def _tick(self, _: float) -> None:
        """Draws any new words, but not under a finger, whose tap would be lost."""
        if self._words() != self._shown and not fingers.is_any_in_use():
            height = self.height
            self._draw()
            if self.height != height:
                self.resized.publish()

    def _words(self) -> tuple[str, str] | None:
        if not (walk := self._recorder.walk):
            is_news = self._stop_reason and self._clock() < self._stop_reason_until
            return ("The walk is no longer recorded", self._stop_reason) if is_news else None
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
        self._shown, self.height = self._words(), 0
        if not self._shown or not (style := self._style):
            return
        walk, metrics = self._recorder.walk, style.metrics
        w, pad = Widgets(replace(style, theme=DAYLIGHT), self.width, 0), metrics.px(8)
        buttons = row(self._buttons(w, walk), pad)
        # On a narrow screen the words have a line to themselves.
        is_stacked = bool(walk) and buttons.width > self.width * 0.55
        room = self.width - pad - (pad if is_stacked else buttons.width + pad)
        words = self._message_box(w, walk, self._shown, room)
        below = buttons.height + pad if is_stacked else 0
        background = Box(self.width, words.height + 2 * pad + below)
        with background.canvas:
            shapes.fill(MARKS["bad" if walk else "off"][1], background.rect)
        background.put(words, pad, pad)
        background.put(
            buttons, self.width - buttons.width - pad, background.height - buttons.height - pad
        )
        self.height = background.height
        self.put(background)

    def _message_box(
        self, w: Widgets, walk: Walk | None, message: tuple[str, str], width: float
    ) -> Box:
        dot = w.style.metrics.px(26) if walk else 0
        start = dot + 2 * w.gap
        title = w.words(message[0], replace(w.body, bold=True), WHITE, width - start, 1)
        detail = w.words(message[1], w.small, WHITE, width - start, 1 if walk else None)
        words = column([title, detail], 0)
        opens = self._open_walk if walk and not self._in_staff_mode else None
        box = Tappable(width, max(w.style.metrics.touch, words.height), opens)
        if dot:
            with box.canvas:
                shapes.panel(WHITE, (w.gap, (box.height - dot) / 2, dot, dot), dot)
        box.put(words, start)
        return box

    def _buttons(self, w: Widgets, walk: Walk | None) -> list[Box]:
        if not walk:
            return [w.button("OK", lambda: self.show_stop_reason(""))]
        note = w.button("Note", self._drop_note, icon="write")
        if self._in_staff_mode:
            return [note]
        if walk.confirm_by is None:
            middle = w.button("Places", lambda: self._call_staff(_places))
        else:
            middle = w.button("Carry on", lambda: self._call_staff(self._pin_page))
        return [w.button("Stop", lambda: self._call_staff(_walk_under_way)), middle, note]

    def _drop_note(self) -> None:
        if walk := self._recorder.walk:
            walk.drop_note()

    def _open_walk(self) -> None:
        if walk := self._recorder.walk:
            self._call_staff(partial(_walk_under_way, note=self._fresh_note(walk)))


def _places(staff: Staff) -> Page:
    """Makes the field page. Staff pages are imported only when wanted, to spare memory."""
    from kiosk.ui.staff.field.overview import FieldPage

    return FieldPage(staff)


def _walk_under_way(staff: Staff, note: Note | None = None) -> Page:
    from kiosk.ui.staff.walks import WalkUnderWay

    return WalkUnderWay(staff, note=note)
