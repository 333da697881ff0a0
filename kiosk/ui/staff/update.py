"""Installing a story or a spreadsheet from a stick, saving its labels, and going back."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path

from kiosk.package.layout import MANIFEST
from kiosk.site.installs import InstallError, Installs, Update, names_of
from kiosk.site.stories.library import is_story_folder
from kiosk.storage import usb
from kiosk.ui.staff.base.page import Page, Staff
from kiosk.ui.staff.base.usb import choose_file, save_to_stick
from kiosk.ui.staff.base.widgets import Widgets
from kiosk.ui.toolkit.widgets.box import Box

_MOST_LISTED = 20
FIXED = "This kiosk's story is fixed."
_STORIES = (".reast", ".rea", ".zip")
_SOURCES = (".xlsx", ".ods", ".csv", ".kml", ".kmz", ".geojson", ".gpx")
"""The files from which an exhibit is made."""


class UpdatePage(Page):
    title = "Update the story"
    _news = ""

    def build(self, w: Widgets) -> Iterable[Box]:
        live_library = self.staff.kiosk.live_library
        installs, state = live_library.installs, live_library.state
        if self._news:
            yield w.banner(self._news, "good")
        origin = "Named on the command line" if live_library.named else state.current.origin
        yield w.row(names_of(live_library.library.editions), f"In use. {origin}.")
        if not installs:
            yield w.note(FIXED)
            return
        if other := state.other:
            way = "Go forward" if state.rolled_back else "Go back"
            go = partial(self.switch, installs.roll_back)
            yield w.row(f"{way} to {other.title}", f"{other.origin}.", go, icon="again")
        choose = partial(self._choose, installs)
        what = "A story, or a spreadsheet with its media. It is checked first."
        yield w.row("Install from a USB stick", what, choose, icon="stick")
        save = self._save_labels
        yield w.row("Save the labels to a USB stick", "A PDF to print.", save, icon="stick")
        if installs.caveat:
            yield w.banner(installs.caveat, "warning")

    def hidden(self) -> None:
        self._news = ""

    def watch(self) -> object:
        return self.staff.kiosk.live_library.library

    def switch(self, job: Callable[[], object]) -> None:
        async def work() -> None:
            await asyncio.to_thread(job)
            await self.staff.kiosk.live_library.refresh()
            shown = names_of(self.staff.kiosk.live_library.library.editions)
            self._news = f"The next visitor gets {shown}."

        self.staff.run("Switching…", work(), errors=(InstallError,))

    def _choose(self, installs: Installs) -> None:
        check = partial(self._check, installs)
        choose_file(self.staff, "story", (*_STORIES, *_SOURCES), check, folders=_is_one_story)

    def _save_labels(self) -> None:
        story, bindings = self.staff.story, self.staff.kiosk.bindings

        def make() -> bytes:
            from kiosk.authoring.labels.pdf import draw_labels
            from kiosk.authoring.labels.stickers import plan_labels, title_of

            others = [each.program for each in story.translations.values()]
            if not (stickers := plan_labels(story.program, bindings.of(story), others).stickers):
                raise usb.StickError("This story has no code to scan, so it needs no labels.")
            return draw_labels(stickers, title_of(story)).content

        save_to_stick(self.staff, f"{story.package.title} labels.pdf", make)

    def _check(self, installs: Installs, path: Path) -> None:
        if path.suffix.lower() in _SOURCES:
            doing, job = "Making the exhibit…", partial(self._import, installs, path)
        else:
            doing, job = "Copying and checking…", partial(self._prepare, installs, path)
        self.staff.run(doing, job, self.staff.open, errors=(InstallError,))

    def _prepare(self, installs: Installs, path: Path) -> Page:
        """Copies and checks a story, and gives the page that offers it. Blocks."""
        return self._offer(installs, installs.prepare(path))

    def _import(self, installs: Installs, path: Path) -> Page:
        """Makes an exhibit, and gives the page that offers it or lists its mistakes. Blocks."""
        from kiosk.authoring.exhibit.findings import ExhibitError
        from kiosk.authoring.exhibit.installed import prepare_exhibit

        try:
            exhibit = prepare_exhibit(installs, path)
        except ExhibitError as error:
            return _SourceMistakes(self.staff, error.lines)
        return self._offer(installs, exhibit.update, exhibit.notes)

    def _offer(self, installs: Installs, update: Update, notes: Sequence[str] = ()) -> Page:
        install = partial(self.switch, partial(installs.switch, update))
        return _Checked(self.staff, update, install, notes)


class _SourceMistakes(Page):
    title = "Mend the file first"

    def __init__(self, staff: Staff, lines: Sequence[str]) -> None:
        super().__init__(staff)
        self._lines = lines

    def build(self, w: Widgets) -> Iterable[Box]:
        yield w.note("Nothing was changed.")
        yield from _listed(w, self._lines)

    def actions(self, w: Widgets) -> Iterable[Box]:
        yield w.button("Save this list", self._save)

    def _save(self) -> None:
        save_to_stick(self.staff, "Mistakes.txt", "\r\n".join(self._lines).encode)


class _Checked(Page):
    title = "Install this story?"

    def __init__(
        self, staff: Staff, update: Update, install: Callable[[], None], notes: Sequence[str]
    ) -> None:
        super().__init__(staff)
        self._update, self._install, self._notes = update, install, notes

    def build(self, w: Widgets) -> Iterable[Box]:
        update = self._update
        place = f"replaces {names_of(update.replaces)}" if update.replaces else "joins the shelf"
        yield w.banner(f"{names_of(update.editions)} passed the check, and {place}.", "good")
        yield w.note(
            "You can pull the stick out now. A visit in progress finishes on the old story."
        )
        if self._notes:
            yield w.heading("Notes on the file")
            yield from _listed(w, self._notes, plain=True)
        if update.labels:
            yield w.heading("Labels to look at")
            yield from _listed(w, update.labels)
        if update.orphans:
            yield w.heading("Bindings that will have no card")
            yield from _listed(w, [f"The {orphan}" for orphan in update.orphans])
            yield w.note("They are kept, and work again if you go back.")
        if update.warnings:
            yield w.heading("Warnings for its author")
            yield from _listed(w, update.warnings)
        if update.left_out:
            yield w.heading("Not copied")
            yield from _listed(w, update.left_out, plain=True)

    def actions(self, w: Widgets) -> Iterable[Box]:
        yield w.button("Cancel", self.staff.back)
        yield w.button("Install", self._go, main=True)

    def _go(self) -> None:
        self.staff.back()
        self._install()


def _listed(w: Widgets, lines: Sequence[str], *, plain: bool = False) -> Iterable[Box]:
    for line in lines[:_MOST_LISTED]:
        yield w.note(line) if plain else w.banner(line, "warning")
    if more := lines[_MOST_LISTED:]:
        yield w.note(f"And {len(more):,} more.")


def _is_one_story(folder: Path) -> bool:
    """Whether a folder is one story, and not several loose `.rea` files to choose from."""
    if (folder / MANIFEST).exists():
        return True
    loose = list(folder.glob("[!.]*.[rR][eE][aA]"))
    return is_story_folder(folder) and len(loose) < 2 and folder not in usb.sticks()
