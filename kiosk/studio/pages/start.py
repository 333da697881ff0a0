"""The first page: the drafts, the kiosk's stories, and a new exhibit."""

import asyncio
from datetime import datetime
from functools import partial
from typing import NamedTuple

from nicegui import ui

from kiosk.site.stories.library import Edition
from kiosk.studio.edits import clean_text
from kiosk.studio.pages.base import StudioPage
from kiosk.studio.pages.widgets import box, button, icon_button, language_choice, note, panel
from kiosk.studio.publishing import is_draft_of, own_stories, standing_of


class _DraftSummary(NamedTuple):
    changed_at: datetime
    number: str
    title: str
    standing: str


class StartPage(StudioPage):
    async def draw(self) -> None:
        self.heading("What shall we work on?")
        existing = box("stack")
        self._draw_new()
        drafts, undrafted = await asyncio.to_thread(self._read)
        with existing:
            if drafts:
                self._draw_drafts(drafts)
            if undrafted:
                self._draw_installed(undrafted)

    def _read(self) -> tuple[list[_DraftSummary], list[Edition]]:
        """The drafts, with the latest first, and the kiosk's own stories that have none."""
        drafts = dict(self.workspace.drafts)
        shown = [] if self.workspace.folder else own_stories(self.workspace.installs)
        summaries = [
            _DraftSummary(datetime.fromtimestamp(d.changed_at), n, d.title, standing_of(d, shown))
            for n, d in drafts.items()
        ]
        undrafted = [e for e in shown if not any(is_draft_of(d, e) for d in drafts.values())]
        return sorted(summaries, reverse=True), undrafted

    def _draw_drafts(self, drafts: list[_DraftSummary]) -> None:
        with panel("Your drafts"):
            for at, number, title, standing in drafts:
                with box("row-of-list"):
                    with ui.link(target=f"/drafts/{number}/objects").classes("grow plain"):
                        ui.label(title).classes("title")
                        note(f"Changed on {at.day} {at:%B %Y at %H:%M}. {standing}")
                    discard = partial(self._discard, number, title)
                    icon_button(f"Discard {title}", discard, "delete_outline")

    def _draw_installed(self, editions: list[Edition]) -> None:
        with panel("On this kiosk", "Visitors see none of your changes until you publish them."):
            for edition in editions:
                with box("row-of-list"):
                    ui.label(edition.name).classes("grow title")
                    button("Make a draft of it", partial(self._copy, edition), "edit")

    def _draw_new(self) -> None:
        async def start(section: str) -> None:
            with self.working():
                number = self.workspace.start(clean_text(title.value or ""), languages.value)
                self.tab.go(f"/drafts/{number}/{section}")

        with panel("A new exhibit", "Visitors find its objects by scanning, tapping or walking."):
            with box("columns"):
                title = ui.input("Title").props("outlined stack-label maxlength=200")
                languages = language_choice(["en"])
            with box("buttons"):
                button("Start from nothing", partial(start, "objects"), "add", main=True)
                button("Start from a spreadsheet", partial(start, "import"), "table_view")

    async def _copy(self, edition: Edition) -> None:
        with self.working("Copying…"):
            self.tab.go(f"/drafts/{await asyncio.to_thread(self.workspace.copy, edition)}/objects")

    async def _discard(self, number: str, title: str) -> None:
        words = f"“{title}” will be gone for good. What is published stays on the kiosk."
        if await self.tab.ask("Discard this draft?", words, "Discard"):
            with self.working("Discarding…"):
                await asyncio.to_thread(self.workspace.discard, number)
                await self.redraw()
