"""Trying a draft, publishing it, going back, and the files to take away."""

import asyncio
from collections.abc import Callable
from functools import partial
from pathlib import Path

from nicegui import ui

from kiosk.authoring.exhibit.findings import EditsAtRiskError, ExhibitError
from kiosk.authoring.exhibit.headings import plain
from kiosk.site.installs import names_of
from kiosk.storage.store import Store
from kiosk.studio import downloads
from kiosk.studio.draft import StoryDraft
from kiosk.studio.edits import unfinished
from kiosk.studio.pages.base import DraftPage
from kiosk.studio.pages.widgets import MOST_LISTED, box, button, labelled, note, panel
from kiosk.studio.publishing import check_draft, own_stories, publish, standing_of

Writer = Callable[[StoryDraft, Store, Path], None]

_FILES: dict[str, tuple[str, str, Writer]] = {
    ".reast": ("The story as a file", "To install on another kiosk", downloads.write_archive),
    " labels.pdf": ("Labels", "A PDF to print", downloads.write_labels),
    ".xlsx": ("Spreadsheet", "The objects, to import again", downloads.write_spreadsheet),
    " visits.html": ("Visits report", "This kiosk's counts, as a page", downloads.write_report),
    " visits.csv": ("Visits table", "The same, for a spreadsheet", downloads.write_report),
}
"""The files to download, by the end of each one's name."""
_ON_A_KIOSK = "Publish to this kiosk", "The draft is checked first, and no visit is interrupted."
_AT_A_DESK = (
    "Publish on this computer",
    "Use this if the kiosk runs here. For another kiosk, download the story as a file.",
)
_NOT_READY = "The draft is not ready"


class PublishPage(DraftPage):
    section = "publish"

    async def draw(self) -> None:
        self.heading("Publish")
        self._draw_unfinished()
        with box("columns"):
            with panel("Try it first", self.session.trial.explanation), box("buttons"):
                button("Try the draft", self._try, "play_arrow")
                button("Stop trying", self._stop_trying, "stop")
            standing = self._draw_publishing()
        self._draw_downloads()
        shown = await asyncio.to_thread(own_stories, self.workspace.installs)
        standing.text = standing_of(self.draft, shown)

    def _draw_unfinished(self) -> None:
        exhibit = self.draft.exhibit if self.draft.is_exhibit else None
        if exhibit and (found := list(unfinished(exhibit))):
            with panel("Finish these first"):
                for each, why in found[:MOST_LISTED]:
                    with ui.link(target=self.address(f"objects/{each.id}")).classes("plain"):
                        ui.label(exhibit.first(each.title) or "").classes("title")
                        ui.label(why).classes("problem")

    def _draw_publishing(self) -> ui.label:
        """Returns the place for the draft's standing, which takes a while to find."""
        installs = self.workspace.installs
        state = installs.state()
        with panel(*(_AT_A_DESK if self.session.is_at_desk else _ON_A_KIOSK)):
            with ui.element():
                standing = ui.label("…").classes("title")
                if state.current.copies:
                    note(f"In use: {state.current.title}. {state.current.origin}.")
            if installs.caveat:
                ui.label(installs.caveat).classes("problem")
            with box("buttons"):
                button("Publish", self._publish, "send", main=True)
                if state.other:
                    way = "Go forward" if state.rolled_back else "Go back"
                    button(way, partial(self._go_back, way), "history")
        return standing

    def _draw_downloads(self) -> None:
        with panel("Downloads"):
            for ending, (title, what, write) in _FILES.items():
                if self.draft.is_exhibit or write is not downloads.write_spreadsheet:
                    with box("row-of-list"):
                        with box("grow"):
                            ui.label(title).classes("title")
                            note(what)
                        download = button("Download", partial(self._download, ending, write))
                        labelled(download, f"Download: {title}")

    async def _is_built(self) -> bool:
        """Generates the story, and asks before that overwrites an author's edit."""
        try:
            await asyncio.to_thread(self.draft.build)
        except EditsAtRiskError as error:
            if not await self.tab.ask(
                "This would overwrite edits", "", "Overwrite", listed=error.lines
            ):
                return False
            await asyncio.to_thread(self.draft.build, overwrite=True)
        return True

    async def _try(self) -> None:
        with self.working("Opening…", _NOT_READY):
            if await self._is_built():
                await asyncio.to_thread(self.session.trial.show, self.draft)
                self.tab.say("Look at the kiosk's screen")

    async def _stop_trying(self) -> None:
        with self.working():
            await asyncio.to_thread(self.session.trial.end)
            self.tab.say("Stopped")

    async def _publish(self) -> None:
        with self.working("Checking…", _NOT_READY):
            if not await self._is_built():
                return
            installs = self.workspace.installs
            checked = await asyncio.to_thread(check_draft, installs, self.draft)
            words = f"{names_of(checked.update.editions)} has passed the check."
            self.tab.say("")
            if await self.tab.ask("Publish it?", words, "Publish now", listed=checked.notes):
                await asyncio.to_thread(publish, installs, checked)
                await self._switched("Published")

    async def _go_back(self, way: str) -> None:
        installs = self.workspace.installs
        with self.working():
            if not (other := (state := installs.state()).other):
                return
            words = f"Visitors will get {other.title}. {other.origin}. Your draft stays as it is."
            if await self.tab.ask(f"{way}?", words, f"{way} now"):
                if installs.state().turn != state.turn:
                    raise ExhibitError("The story has just been switched, so nothing was done.")
                await asyncio.to_thread(installs.roll_back)
                await self._switched(way.replace("Go", "Went"))

    async def _switched(self, news: str) -> None:
        await asyncio.to_thread(self.session.trial.end)
        await self.redraw()
        self.tab.say(news)

    async def _download(self, ending: str, write: Writer) -> None:
        with self.working("Making the file…"):
            name = (plain(self.draft.title)[:60] or "story") + ending
            target = self.workspace.new_scratch() / name.replace(" ", "-")
            await asyncio.to_thread(write, self.draft, self.workspace.installs.store, target)
            with self.tab.client:
                ui.download.file(target, target.name)
