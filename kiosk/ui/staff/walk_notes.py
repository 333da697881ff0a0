"""A walk's notes, and the page of the walk that is being recorded."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from kiosk.field.recording.entries import Note
from kiosk.reports.words import duration
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.widgets import RowContent, Widgets
from kiosk.ui.toolkit.widgets.box import Box


def note_rows(w: Widgets, notes: Iterable[Note], edit: Callable[[Note], None]) -> Iterator[Box]:
    def describe(note: Note) -> RowContent:
        detail = f"After {duration(note.at)}{'' if note.place else ', with no fix'}"
        hint = "" if note.words else ". Tap to add words."
        return RowContent(note.title, detail + hint, partial(edit, note), icon="write")

    return w.rows(list(notes), describe)


def ask_words(staff: Staff, note: Note, answered: Callable[[str], object]) -> None:
    staff.ask(
        f"Words for note {note.number}", lambda text: answered(text.strip()), value=note.words
    )


class WalkUnderWay(Page):
    """It may be open without the PIN, so it leads nowhere else. A `note` is asked for its words."""

    title = "This walk"

    def __init__(self, staff: Staff, note: Note | None = None) -> None:
        super().__init__(staff)
        self._note = note

    def shown(self) -> None:
        if self._note:
            self._edit(self._note, then=self.staff.leave)

    def watch(self) -> object:
        walk = self.staff.recorder.walk
        return walk and len(walk.notes)

    def build(self, w: Widgets) -> Iterable[Box]:
        if not (walk := self.staff.recorder.walk):
            yield w.banner("The recording has stopped. It is under Walks, in staff mode.", "good")
            return
        yield w.note("Stopping keeps the walk, and ends this visit.")
        yield from note_rows(w, reversed(walk.notes.values()), self._edit)

    def actions(self, w: Widgets) -> Iterable[Box]:
        if self.staff.recorder.walk:
            yield w.button("Walk on", self.staff.leave)
            yield w.button("Stop recording", self._stop, icon="stop", main=True)
        else:
            yield w.button("Done", self.staff.leave, main=True)

    def _edit(self, note: Note, then: Callable[[], None] = lambda: None) -> None:
        def keep(words: str) -> None:
            if walk := self.staff.recorder.walk:
                walk.give_words(note, words)
            then()

        ask_words(self.staff, note, keep)

    def _stop(self) -> None:
        self.staff.recorder.stop()
        self.staff.run("", self.staff.recorder.flush())
