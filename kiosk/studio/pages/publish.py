"""Trying a draft, publishing it, going back, and the files to take away."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from nicegui import html, ui

from kiosk.authoring.exhibit.findings import EditsAtRiskError
from kiosk.authoring.exhibit.headings import plain
from kiosk.site.installs import names_of
from kiosk.storage.store import Store
from kiosk.studio import downloads
from kiosk.studio.draft import StoryDraft
from kiosk.studio.pages.base import DraftPage
from kiosk.studio.pages.parts import box, button, note, panel
from kiosk.studio.workspace import name_of

Writer = Callable[[StoryDraft, Store, Path], None]

_FILES: dict[str, tuple[str, str, Writer]] = {
    ".reast": ("The story as a file", "To install on another kiosk", downloads.write_archive),
    " labels.pdf": ("Labels", "A PDF to print", downloads.write_labels),
    ".xlsx": ("The sheet", "The objects, to edit and import again", downloads.write_sheet),
    " visits.html": ("Visits report", "This kiosk's counts, as a page", downloads.write_report),
    " visits.csv": ("Visits table", "The same, for a spreadsheet", downloads.write_report),
}
"""By the end of each one's name."""
_NOT_READY = "The draft is not ready"


class PublishPage(DraftPage):
    section = "publish"

    async def draw(self) -> None:
        installs = self.workspace.installs
        state = installs.state()
        html.h1("Publish")
        with box("languages"):
            with panel("Try it first", self.session.trial.explanation), box("buttons"):
                button("Try the draft", self._try, "play_arrow")
                button("Stop trying", self._stop_trying, "stop")
            what = "The draft is checked first. The kiosk switches between visitors."
            with panel("Publish to this kiosk", what):
                if state.current.copies:
                    with ui.element():
                        ui.label(f"In use: {state.current.title}").classes("title")
                        note(f"{state.current.origin}.")
                if installs.caveat:
                    ui.label(installs.caveat).classes("problem")
                with box("buttons"):
                    button("Publish", self._publish, "send", main=True)
                    if state.other:
                        way = "Go forward" if state.rolled_back else "Go back"
                        button(way, partial(self._go_back, way), "history")
        with panel("Downloads"):
            for ending, (title, what, write) in _FILES.items():
                if self.draft.is_exhibit or write is not downloads.write_sheet:
                    with box("item"):
                        with box("grow"):
                            ui.label(title).classes("title")
                            note(what)
                        made = button("Download", partial(self._download, ending, write))
                        made.props["aria-label"] = f"Download: {title}"

    async def _is_built(self) -> bool:
        """Generates the story, and asks before that overwrites an author's edit."""
        try:
            await asyncio.to_thread(self.draft.build)
        except EditsAtRiskError as error:
            if not await self.ask("This would overwrite edits", error.lines, "Overwrite"):
                return False
            await asyncio.to_thread(self.draft.build, overwrite=True)
        return True

    async def _try(self) -> None:
        with self.working("Opening…", _NOT_READY):
            if await self._is_built():
                await asyncio.to_thread(self.session.trial.show, self.draft)
                self.say("Look at the kiosk's screen")

    async def _stop_trying(self) -> None:
        with self.working():
            await asyncio.to_thread(self.session.trial.end)
            self.say("Stopped")

    async def _publish(self) -> None:
        with self.working("Checking…", _NOT_READY):
            if not await self._is_built():
                return
            update, notes = await asyncio.to_thread(self.workspace.prepare, self.draft)
            lines = [f"{names_of(update.editions)} passed the check.", *notes]
            if await self.ask("Publish it?", lines, "Publish now"):
                await asyncio.to_thread(self.workspace.publish, self.draft, update)
                await self._switched("Published")

    async def _go_back(self, way: str) -> None:
        installs = self.workspace.installs
        with self.working():
            if not (other := (state := installs.state()).other):
                return
            lines = [f"Visitors get {other.title}. {other.origin}. Your draft stays as it is."]
            if await self.ask(f"{way}?", lines, f"{way} now"):
                if installs.state().turn != state.turn:
                    self.refuse("The kiosk's story has just been switched, so nothing was done.")
                else:
                    await asyncio.to_thread(installs.roll_back)
                    await self._switched(way.replace("Go", "Went"))

    async def _switched(self, news: str) -> None:
        await asyncio.to_thread(self.session.trial.end)
        await self.redraw()
        self.say(news)

    async def _download(self, ending: str, write: Writer) -> None:
        with self.working("Making the file…"):
            name = (plain(await asyncio.to_thread(name_of, self.draft))[:60] or "story") + ending
            target = self.workspace.new_scratch() / name.replace(" ", "-")
            await asyncio.to_thread(write, self.draft, self.workspace.installs.store, target)
            ui.download.file(target, target.name)
