"""What every page has: its frame, its dialogs, and the way that it saves."""

import asyncio
import logging
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from fastapi.responses import RedirectResponse
from nicegui import html, ui
from nicegui.elements.upload_files import FileUpload

from kiosk.authoring.exhibit.findings import CellError, ExhibitError
from kiosk.authoring.exhibit.model import ExhibitRecord
from kiosk.field.tracks import TrackError
from kiosk.package import PackageError
from kiosk.site.installs import InstallError
from kiosk.site.stories.copying import need_room
from kiosk.storage.files import in_words
from kiosk.storage.store import StoreError
from kiosk.studio.draft import StoryDraft
from kiosk.studio.edits import EditConflictError
from kiosk.studio.pages.parts import box, button, icon_button, labelled, listed, static
from kiosk.studio.session import StudioSession
from kiosk.studio.workspace import name_of
from kiosk.text import NotUtf8Error

T = TypeVar("T")

_EXPECTED = (CellError, ExhibitError, InstallError, NotUtf8Error, PackageError, StoreError)
_SECTIONS = {
    "objects": "category",
    "map": "place",
    "import": "table_view",
    "details": "tune",
    "rea": "code",
    "publish": "send",
}
_OF_ANY_STORY = ("rea", "publish")

log = logging.getLogger(__name__)


class StudioPage:
    """A page in one browser tab. `draw` makes it afresh from the disk and its own state."""

    def __init__(self, session: StudioSession) -> None:
        self.session, self.workspace = session, session.workspace
        self.client = ui.context.client

    async def draw(self) -> None:
        raise NotImplementedError

    def draw_header(self) -> None:
        ui.label("Wayside Studio").classes("brand")

    def draw_tools(self) -> None:
        """Adds to the end of the header."""

    async def open(self) -> RedirectResponse | None:
        self.session.note_use()
        ui.colors(primary="#8a3b12", negative="#a3201b")
        ui.add_head_html(f'<link rel="stylesheet" href="{static("studio.css")}">')
        # A page must show what was typed on the last one.
        async with self.session.saving:
            with html.header().classes("top"):
                self.draw_header()
                self._status = ui.label().classes("status").props("role=status")
                self.draw_tools()
        self._content, self._dialogs = box("content"), ui.element()
        await self.redraw()
        return None

    async def redraw(self) -> None:
        self._content.clear()
        with self._content, self.working():
            await self.draw()

    def say(self, words: str) -> None:
        self._status.text = words

    def go(self, path: str) -> None:
        with self._dialogs:
            ui.navigate.to(path)

    @contextmanager
    def working(self, doing: str = "", failure: str = "That did not work") -> Iterator[None]:
        """Tells staff of any error within, and goes on after it."""
        self.session.note_use()
        if doing:
            self.say(doing)
        try:
            yield
        except (*_EXPECTED, TrackError) as error:
            self.tell(failure, self._without_paths(str(error)).splitlines())
        except OSError as error:
            self.tell(failure, [f"{in_words(error).capitalize()}."])
        except Exception:
            log.exception("The Studio hit a fault and carried on")
            self.tell(failure, ["It is a fault in Wayside, and is logged."])
        finally:
            if doing and self._status.text == doing:
                self.say("")

    def tell(self, title: str, lines: Sequence[str]) -> None:
        with self._dialog(title, lines) as dialog:
            button("OK", dialog.close, main=True).props("autofocus")

    def refuse(self, why: str) -> None:
        self.tell("That did not work", [why])

    async def ask(self, title: str, lines: Sequence[str], yes: str, no: str = "Cancel") -> bool:
        """Neither button has the focus, since it may open while somebody is still typing."""
        with self._dialog(title, lines) as dialog:
            dialog.props["persistent"] = no != "Cancel"
            button(no, lambda: dialog.submit(False))
            button(yes, lambda: dialog.submit(True), main=True)
        return bool(await dialog)

    async def receive(self, file: FileUpload, folder: Path | None = None) -> Path:
        """Writes an upload into a scratch folder, under the last part of its name."""
        folder = folder or self.workspace.new_scratch()
        need_room(folder, file.size())
        path = folder / (file.name.replace("\\", "/").rpartition("/")[2].lstrip(".") or "file")
        await file.save(path)
        return path

    @contextmanager
    def _dialog(self, title: str, lines: Sequence[str]) -> Iterator[ui.dialog]:
        with self._dialogs, labelled(ui.dialog(value=True), title) as dialog, box("panel dialog"):
            dialog.on("hide", dialog.delete, [])
            html.h2(title)
            if lines[1:]:
                listed(lines)
            elif lines:
                ui.label(lines[0])
            with box("buttons end"):
                yield dialog

    def _without_paths(self, message: str) -> str:
        scratch = re.escape(str(self.workspace.scratch))
        message = re.sub(rf"in {scratch}/\w+ or below it", "among the uploads", message)
        return re.sub(rf"{scratch}/\w+/", "", message)


class DraftPage(StudioPage):
    """A page of one draft. `item` is the last part of its address, if it has one."""

    section = ""
    draft: StoryDraft

    def __init__(self, session: StudioSession, key: str, item: str) -> None:
        super().__init__(session)
        self.key, self.item = key, item

    @property
    def tab(self) -> str:
        return self.client.tab_id or ""

    def address(self, path: str) -> str:
        return f"/drafts/{self.key}/{path}"

    def media(self, name: str) -> str:
        return f"/media/{self.key}/{name}"

    async def open(self) -> RedirectResponse | None:
        if not (draft := self.workspace.drafts.get(self.key)):
            return RedirectResponse("/")
        self.draft = draft
        if not draft.is_exhibit and self.section not in _OF_ANY_STORY:
            return RedirectResponse(self.address("rea"))
        return await super().open()

    def draw_header(self) -> None:
        with labelled(ui.link(target="/").classes("brand"), "Wayside Studio: all drafts"):
            html.img().props(f'src="{static("icon.svg")}" alt=""')
        ui.label(name_of(self.draft)).classes("name")
        with html.nav():
            for section in _SECTIONS if self.draft.is_exhibit else _OF_ANY_STORY:
                with ui.link(target=self.address(section)) as link:
                    ui.icon(_SECTIONS[section])
                    html.span(section.capitalize())
                if section == self.section:
                    link.props("aria-current=page")

    def draw_tools(self) -> None:
        icon_button("Undo", lambda: self._take_back(redo=False), "undo")
        icon_button("Redo", lambda: self._take_back(redo=True), "redo")

    async def save(self, job: Callable[[], T]) -> T:
        """Runs a change off the loop, in its turn."""
        async with self.session.saving:
            self.say("Saving…")
            try:
                result = await asyncio.to_thread(job)
            except Exception:
                self.say("Not saved")
                raise
        self.session.note_use(changed=self.draft)
        self.say("Saved")
        return result

    async def edit(self, label: str, edit: Callable[[ExhibitRecord], T]) -> T:
        return await self.save(lambda: self.draft.edit(label, self.tab, edit))

    async def save_over(self, old: Any, write: Callable[[Any], object]) -> bool:
        """Calls `write` with the value that it expects. If that has changed, staff choose."""
        while True:
            try:
                await self.save(lambda: write(old))  # noqa: B023 (it is called at once)
                return True
            except EditConflictError as conflict:
                old = conflict.theirs
            lines = ["This was changed in another tab, or by an import, since you opened it."]
            lines += [f"It now says: {old}"] if isinstance(old, str) else []
            if not await self.ask("Which should be kept?", lines, "Keep mine", "Keep the other"):
                self.say("")
                await self.redraw()
                return False

    async def _take_back(self, *, redo: bool) -> None:
        draft, verb = self.draft, "Redo" if redo else "Undo"
        with self.working():
            async with self.session.saving:
                change = (draft.redos if redo else draft.undos).top()
            if not change:
                self.say(f"Nothing to {verb.lower()}")
                return
            lines = [f"{change.label}. It was not the last thing done there in this tab."]
            if draft.is_only_by(change, self.tab) or await self.ask(f"{verb} this?", lines, verb):
                await self.save(lambda: draft.take_back(change, redo=redo))
                await self.redraw()
                self.say(f"{verb}ne: {change.label}")
