"""The pages that record a walk, take its notes, and list the walks that are kept."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from kiosk.field.export import as_gpx, as_report, file_name
from kiosk.field.recording.entries import Note
from kiosk.field.recording.file import SUFFIX, Recording, read_recording
from kiosk.field.recording.folder import StoredWalk
from kiosk.field.tracks import TrackError
from kiosk.package.story import Story
from kiosk.reports.words import duration, long_date
from kiosk.text import counted
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.usb import save_to_stick
from kiosk.ui.staff.base.widgets import RowContent, Widgets
from kiosk.ui.toolkit.widgets.box import Box


class WalksPage(Page):
    title = "Walks"

    def __init__(self, staff: Staff) -> None:
        super().__init__(staff)
        self._kept: list[StoredWalk] = []

    def shown(self) -> None:
        self.staff.run("", self.staff.recorder.folder.finished, self._loaded)

    def build(self, w: Widgets) -> Iterable[Box]:
        staff = self.staff
        if staff.recorder.walk:
            opens = partial(staff.open, WalkUnderWay(staff))
            yield w.row("A walk is being recorded", "Add notes, or stop it.", opens, icon="stop")
        else:
            detail = f"Through “{staff.story.package.title}”, to replay at a desk."
            yield w.row("Record a walk", detail, self._offer, icon="play")
        if not staff.devices.adapter_for("location"):
            yield w.banner("This kiosk has no GPS receiver, so a walk has no track.", "warning")
        yield from w.rows(self._kept, self._describe)
        yield w.note("A walk stays on this device until you delete it. No backup holds it.")

    def _loaded(self, kept: list[StoredWalk]) -> None:
        self._kept = kept

    def _describe(self, kept: StoredWalk) -> RowContent:
        detail = f"{_when(kept)} · {kept.heading.title}" if kept.heading else _when(kept)
        opens = partial(self.staff.open, WalkPage(self.staff, kept))
        return RowContent(
            f"Walk {kept.number}", detail, opens, None if kept.heading else "bad", "map"
        )

    def _offer(self) -> None:
        words = (
            "The story starts afresh, and any visit under way ends. Where you go and all that you "
            "tap, scan or say to the story is stored. Keep the device with you until you stop."
        )
        self.staff.confirm("Record a walk?", words, "Start", self._start)

    def _start(self) -> None:
        staff = self.staff
        staff.run("Starting…", staff.recorder.start(staff.story), lambda _: staff.leave())


class WalkPage(Page):
    def __init__(self, staff: Staff, kept: StoredWalk) -> None:
        super().__init__(staff)
        self.title, self._kept = f"Walk {kept.number}", kept
        self._recording: Recording | None = None

    def shown(self) -> None:
        self._read_after(lambda: None)

    def build(self, w: Widgets) -> Iterable[Box]:
        yield w.text(_when(self._kept))
        if not (recording := self._recording):
            return
        fixes = len(recording.track.fixes)
        figures = (
            duration(recording.seconds),
            "1 fix" if fixes == 1 else f"{fixes:,} fixes",
            counted(len(recording.cards), "card"),
            counted(len(recording.notes), "note"),
        )
        yield w.note(" · ".join(figures))
        if recording.track.remarks:
            yield w.banner(" ".join(recording.track.remarks), "warning")

        def saving(title: str, detail: str, suffix: str, make: Callable[[], bytes]) -> RowContent:
            save = partial(save_to_stick, self.staff, file_name(recording, suffix), make)
            return RowContent(title, detail, save, icon="stick")

        ways = [saving("Save the recording", "To replay it", SUFFIX, self._kept.path.read_bytes)]
        if fixes:
            ways.append(saving("Save as GPX", "For any map", ".gpx", partial(as_gpx, recording)))
        if fixes and (story := self._story_of(recording)):
            report = partial(as_report, recording, story)
            ways.append(saving("Save the report", "A web page with a map", ".html", report))
        yield from w.tiles(ways)
        yield from note_rows(w, recording.notes, partial(self._edit, recording))

    def actions(self, w: Widgets) -> Iterable[Box]:
        ask = partial(self.staff.confirm, "Delete this walk?", "This cannot be undone.", "Delete")
        yield w.button("Delete the walk", partial(ask, self._delete), icon="close")

    def _story_of(self, recording: Recording) -> Story | None:
        """The recording's story as it now is, if the kiosk still has it."""
        editions = self.staff.edition, *self.staff.kiosk.live_library.library.editions
        stories = (edition.story for edition in editions)
        return next((each for each in stories if each.package.id == recording.heading.story), None)

    def _read_after(self, change: Callable[[], object]) -> None:
        def read() -> Recording:
            change()
            return read_recording(self._kept.path)

        self.staff.run("Reading the walk…", read, self._loaded, errors=(TrackError,))

    def _loaded(self, recording: Recording) -> None:
        self._recording = recording

    def _edit(self, recording: Recording, note: Note) -> None:
        def keep(words: str) -> None:
            again = Note(recording.seconds, note.number, words)
            self._read_after(partial(self.staff.recorder.folder.append, self._kept.path, [again]))

        ask_words(self.staff, note, keep)

    def _delete(self) -> None:
        delete = partial(self.staff.recorder.folder.delete, self._kept.path)
        self.staff.run("Deleting…", delete, lambda _: self.staff.back())


class WalkUnderWay(Page):
    """The walk being recorded, and a `note` to word. It needs no PIN, so it leads nowhere else."""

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


def _when(kept: StoredWalk) -> str:
    if not kept.heading:
        return "It cannot be read"
    return f"{long_date(kept.heading.began.date())}, {kept.heading.began:%H:%M}"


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
