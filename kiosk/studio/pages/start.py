"""The first page: the drafts, the kiosk's stories, and a new exhibit."""

import asyncio
from functools import partial

from fastapi.responses import RedirectResponse
from nicegui import html, ui

from kiosk.site.stories.library import Edition
from kiosk.studio.edits import tidy
from kiosk.studio.pages.base import StudioPage
from kiosk.studio.pages.fields import language_choice
from kiosk.studio.pages.parts import box, button, icon_button, panel
from kiosk.studio.workspace import name_of


class StartPage(StudioPage):
    async def open(self) -> RedirectResponse | None:
        if self.workspace.folder and self.workspace.drafts:
            return RedirectResponse("/drafts/1/objects")
        return await super().open()

    async def draw(self) -> None:
        workspace = self.workspace
        html.h1("What shall we work on?")
        if workspace.drafts:
            with panel("Your drafts"):
                for key, draft in reversed(list(workspace.drafts.items())):
                    name = await asyncio.to_thread(name_of, draft)
                    with box("item"):
                        ui.link(name, f"/drafts/{key}/objects").classes("grow title")
                        discard = partial(self._discard, key, name)
                        icon_button(f"Discard {name}", discard, "delete_outline")
        with panel("A new exhibit", "Visitors find its objects by scanning, tapping or walking."):
            with box("languages"):
                title = ui.input("Title").props("outlined stack-label autofocus maxlength=200")
                languages = language_choice("Languages, with the main one first", ["en"])

            async def start(section: str) -> None:
                with self.working():
                    key = workspace.start(tidy(title.value or ""), languages.value)
                    self.go(f"/drafts/{key}/{section}")

            with box("buttons"):
                button("Start from nothing", partial(start, "objects"), "add", main=True)
                button("Start from a spreadsheet", partial(start, "import"), "table_view")
        if not workspace.folder:
            await self._draw_installed()

    async def _draw_installed(self) -> None:
        installs = self.workspace.installs
        has_none = not (installs.state().current.copies or installs.own.named)
        shown = [] if has_none else await asyncio.to_thread(installs.shown)
        if own := [each for each in shown if not each.is_example]:
            with panel("On this kiosk", "Visitors see no change until you publish it."):
                for edition in own:
                    with box("item"):
                        ui.label(edition.name).classes("grow title")
                        button("Make a draft of it", partial(self._copy, edition), "edit")

    async def _copy(self, edition: Edition) -> None:
        with self.working("Copying…"):
            self.go(f"/drafts/{await asyncio.to_thread(self.workspace.copy, edition)}/objects")

    async def _discard(self, key: str, name: str) -> None:
        lines = [f"“{name}” will be gone for good. What is published stays on the kiosk."]
        if await self.ask("Discard this draft?", lines, "Discard"):
            with self.working("Discarding…"):
                await asyncio.to_thread(self.workspace.discard, key)
                await self.redraw()
