"""What every page has: its part of the header, and its ways to save, upload and tell of errors."""

import asyncio
import logging
import re
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from nicegui import events, html, ui

from kiosk.authoring.exhibit.findings import CellError, ExhibitError
from kiosk.authoring.exhibit.model import ExhibitRecord
from kiosk.field.tracks import TrackError
from kiosk.package import PackageError
from kiosk.site.installs import InstallError
from kiosk.site.stories.copying import need_room
from kiosk.storage.files import in_words
from kiosk.storage.store import StoreError
from kiosk.studio.edits import EditConflictError
from kiosk.studio.guard import UPLOAD_LIMIT
from kiosk.studio.pages.tab import BrowserTab
from kiosk.studio.pages.widgets import box, icon_button, labelled, logo, upload_button
from kiosk.text import NotUtf8Error

T = TypeVar("T")

_EXPECTED_ERRORS = (
    *(CellError, ExhibitError, InstallError),
    *(NotUtf8Error, PackageError, StoreError, TrackError),
)
_SECTION_ICONS = {
    "objects": "category",
    "map": "place",
    "import": "table_view",
    "details": "tune",
    "rea": "code",
    "publish": "send",
}
_SECTIONS_OF_ANY_STORY = ("rea", "publish")
_FAILURE = "That did not work"

log = logging.getLogger(__name__)


class StudioPage:
    """A page in one browser tab. `draw` makes it afresh from the disk and its own state."""

    def __init__(self, tab: BrowserTab) -> None:
        self.tab, self.session, self.workspace = tab, tab.session, tab.session.workspace
        self._content = box("content")

    async def draw(self) -> None:
        raise NotImplementedError

    def draw_navigation(self) -> None:
        logo()
        ui.label("Wayside Studio").classes("name")

    def draw_tools(self) -> None:
        """Adds to the end of the header."""

    @property
    def is_closed(self) -> bool:
        return self._content.is_deleted

    async def open(self) -> None:
        tab = self.tab
        if tab.uploads:
            tab.uploads.clear()
            tab.tell("An upload was stopped", ["You left its page before the file had arrived."])
        tab.say("")
        # A page must show what was typed on the last one.
        async with self.session.saving:
            with tab.navigation.clear():
                self.draw_navigation()
            with tab.tools.clear():
                self.draw_tools()
        await self.redraw()

    async def redraw(self) -> None:
        if not self.is_closed:
            with self._content.clear(), self.working():
                await self.draw()

    def heading(self, title: str, *, takes_focus: bool = True) -> ui.label:
        ui.page_title(f"{title} · Wayside Studio")
        with html.h1().props("tabindex=-1") as heading:
            label = ui.label(title)
        if takes_focus:
            self.tab.focus(heading)
        return label

    @contextmanager
    def working(self, doing: str = "", failure: str = _FAILURE) -> Iterator[None]:
        """Tells staff of any error within, and goes on after it."""
        self.session.note_use()
        if doing:
            self.tab.say(doing)
        try:
            yield
        except _EXPECTED_ERRORS as error:
            self.tab.tell(failure, self._without_paths(str(error)).splitlines())
        except OSError as error:
            self.tab.tell(failure, [f"{in_words(error).capitalize()}."])
        except Exception:
            log.exception("The Studio hit a fault and carried on")
            self.tab.tell(failure, ["It is a fault in Wayside, and is logged."])
        finally:
            if doing and self.tab.status == doing:
                self.tab.say("")

    def upload(
        self,
        text: str,
        take: Callable[[Path], Awaitable[object]],
        suffixes: Sequence[str] = (),
        folder: Path | None = None,
    ) -> ui.upload:
        """A button that gives `take` an uploaded file. With a `folder`, it takes many at once."""

        async def receive(event: events.UploadEventArguments) -> None:
            with self.working("Reading…"):
                name = event.file.name.replace("\\", "/").rpartition("/")[2].lstrip(".")
                path = (folder or self.workspace.new_scratch()) / (name or "file")
                need_room(path.parent, event.file.size())
                await event.file.save(path)
                await take(path)

        def refuse(why: str) -> None:
            made.run_method("removeQueuedFiles")
            self.tab.tell("That file was not added", [why])

        def finish() -> None:
            self.tab.uploads.discard(made)
            made.run_method("removeUploadedFiles")  # Or the same file could not be chosen again.

        kinds = f", whose name ends in one of these: {' '.join(suffixes)}" if suffixes else ""
        made = upload_button(text, suffixes, takes_many=bool(folder)).on_upload(receive)
        made.on_rejected(lambda: refuse(f"Choose a file of up to {UPLOAD_LIMIT}{kinds}."))
        made.on("failed", lambda: refuse("The upload was cut off. Try it again."), [])
        made.on("start", lambda: self.tab.uploads.add(made), [])
        return made.on("finish", finish, [])

    def _without_paths(self, message: str) -> str:
        scratch = re.escape(str(self.workspace.scratch))
        message = re.sub(rf"in {scratch}/\w+ or below it", "among the uploads", message)
        return re.sub(rf"{scratch}/\w+/", "", message)


class DraftPage(StudioPage):
    """A page of one draft. `chosen` is the object or file that its address names, if any."""

    section = ""

    def __init__(self, tab: BrowserTab, number: str, chosen: str) -> None:
        super().__init__(tab)
        self.number, self.chosen = number, chosen
        self.draft = self.workspace.drafts[number]

    def address(self, path: str) -> str:
        return f"/drafts/{self.number}/{path}"

    def media_address(self, name: str) -> str:
        return f"/media/{self.number}/{name}"

    def draw_navigation(self) -> None:
        with labelled(ui.link(target="/").classes("home"), "All drafts").props("title=Drafts"):
            logo()
        self._name = ui.label(self.draft.title).classes("name")
        with html.nav():
            for section in _SECTION_ICONS if self.draft.is_exhibit else _SECTIONS_OF_ANY_STORY:
                with ui.link(target=self.address(section)) as link:
                    ui.icon(_SECTION_ICONS[section])
                    html.span(section.capitalize())
                if section == self.section:
                    link.props("aria-current=page")

    def draw_tools(self) -> None:
        icon_button("Undo", lambda: self._undo(redo=False), "undo")
        icon_button("Redo", lambda: self._undo(redo=True), "redo")

    async def save_typing(self) -> None:
        """Saves whatever has been typed, and is still waiting for a pause."""

    async def save(self, change: Callable[[], T]) -> T:
        """Makes a change off the loop, in its turn."""
        async with self.session.saving:
            self.tab.say("Saving…")
            try:
                result = await asyncio.to_thread(change)
            except Exception:
                self.tab.say("Not saved")
                raise
        self.session.note_change(self.draft)
        self.tab.say("Saved")
        if self.draft.is_exhibit and not self.is_closed:
            self._name.text = self.draft.title
        return result

    async def edit(self, description: str, edit: Callable[[ExhibitRecord], T]) -> T:
        return await self.save(lambda: self.draft.edit(description, self.tab.id, edit))

    async def save_over(self, what: str, old: Any, write: Callable[[Any], object]) -> bool:
        """Calls `write` with the value that it expects. If that has changed, staff choose."""
        while True:
            try:
                await self.save(lambda: write(old))  # noqa: B023 (it is called at once)
                return True
            except EditConflictError as conflict:
                old = conflict.theirs
            words = f"{what} was changed in another tab, or by an import, after you opened it."
            if isinstance(old, str) and not old.startswith("assets/"):
                words += f" It now says:\n\n{old}"
            if not await self.tab.ask(
                "Which should be kept?", words, "Keep mine", "Keep the other"
            ):
                self.tab.say("")
                await self.redraw()
                return False

    async def _undo(self, *, redo: bool) -> None:
        draft, tab, verb = self.draft, self.tab, "Redo" if redo else "Undo"
        with self.working():
            await self.save_typing()
            async with self.session.saving:
                change = (draft.redos if redo else draft.undos).top()
            if not change:
                tab.say(f"Nothing to {verb.lower()}")
                return
            words = f"“{change.description}” was done in another tab."
            if change.tab == tab.id:
                words = f"The draft has changed since “{change.description}”. That goes too."
            if draft.is_only_by(change, tab.id) or await tab.ask(f"{verb} this?", words, verb):
                await self.save(lambda: draft.undo(change, redo=redo))
                await self.redraw()
                tab.say(f"{verb}ne: {change.description}")
