"""A story's Rea, with its diagnostics at their lines."""

import asyncio
from functools import partial
from itertools import accumulate

from nicegui import html, ui

from kiosk.authoring.exhibit.findings import ExhibitError
from kiosk.authoring.exhibit.generate import SCRIPT
from kiosk.diagnostics import Diagnostic
from kiosk.package import PackageError
from kiosk.site.installs.checks import is_error
from kiosk.studio.pages.base import DraftPage
from kiosk.studio.pages.widgets import MOST_LISTED, box, labelled, note, panel

_OWN_FILE = "story/own.rea"
_PAUSE_SECONDS = 0.6
_OF_REA = (
    "Rea is the language that stories are written in. Most exhibits need none of their own. "
    "Any cards that you write here are added to those of the objects."
)


class ReaPage(DraftPage):
    section = "rea"

    async def draw(self) -> None:
        draft = self.draft
        names = draft.rea_files() or [_OWN_FILE]
        names += [SCRIPT] * (draft.is_exhibit and (draft.folder / SCRIPT).exists())
        self.chosen = self.chosen if self.chosen in names else names[0]
        self._saved, self._saving = draft.text_of(self.chosen), asyncio.Lock()
        with box("heading"):
            self.heading("Rea")
            choice = ui.select(names, label="File", value=self.chosen).props("outlined dense")
            choice.on_value_change(lambda event: self._turn_to(event.value))
        is_generated = draft.is_exhibit and self.chosen == SCRIPT
        if is_generated:
            note("This file is made from the objects, so change those instead.")
        elif draft.is_exhibit:
            note(_OF_REA)
        self._editor = ui.codemirror(self._saved or "", line_wrapping=True, on_change=self._typed)
        self._editor.on("change", self.save_typing, [])  # The page is being left.
        labelled(self._editor, "Rea").classes("rea").enabled = not is_generated
        note("To leave the editor by keyboard, press Escape and then Tab.")
        with panel("Mistakes and warnings"):
            self._list = box("diagnostics")
            with self._list:
                note("Checking…")
        ui.timer(0, self._check, once=True)

    async def _turn_to(self, name: str) -> None:
        await self.save_typing()
        self.chosen = name
        await self.redraw()

    async def _typed(self) -> None:
        editor, text = self._editor, self._editor.value
        self.tab.say("Saving…")
        await asyncio.sleep(_PAUSE_SECONDS)
        if editor is self._editor and text == editor.value:
            await self.save_typing()
            await self._check()

    async def save_typing(self) -> None:
        async with self._saving:
            name, text = self.chosen, self._editor.value
            write = partial(self.draft.write_rea, name, new=text, tab=self.tab.id)
            with self.working(failure="That is not saved"):
                if text == (self._saved or ""):
                    self.tab.say(self.tab.status.replace("Saving…", "Saved"))
                elif await self.save_over(name, self._saved, write):
                    self._saved = text

    async def _check(self) -> None:
        editor, text, obstacles = self._editor, self._editor.value, list[str]()
        try:
            found = await asyncio.to_thread(self.draft.diagnostics)
        except (ExhibitError, PackageError, OSError) as error:
            found, obstacles = [], str(error).splitlines()
        if editor.is_deleted or text != editor.value:
            return
        editor.decorations = _decorations(text, [d for d in found if d.file == self.chosen])
        with self._list.clear():
            for line in obstacles[:MOST_LISTED]:
                ui.label(line).classes("problem")
            for each in found[:MOST_LISTED]:
                with html.button().classes(f"diagnostic {_tone(each)}") as row:
                    note(f"{each.severity.capitalize()} in {each.file}, line {each.line}")
                    ui.label(f"{each.message} {each.hint}")
                row.on("click", partial(self._show, each), [])
            if not (found or obstacles):
                ui.label("No mistakes were found.").classes("good")

    async def _show(self, diagnostic: Diagnostic) -> None:
        if diagnostic.file != self.chosen:
            await self._turn_to(diagnostic.file)
        self._editor.reveal_line(max(1, diagnostic.line))


def _tone(diagnostic: Diagnostic) -> str:
    return "is-error" if is_error(diagnostic) else "is-warning"


def _decorations(text: str, found: list[Diagnostic]) -> list[dict[str, object]]:
    ends = list(accumulate(len(line) + 1 for line in text.split("\n")))
    marks: list[dict[str, object]] = []
    for each in found:
        line = max(1, min(each.line, len(ends)))
        words = {"text": each.message, "class": f"remark {_tone(each)}"}
        marks.append({"kind": "line", "line": line, "class": _tone(each)})
        marks.append({"kind": "widget", "position": ends[line - 1] - 1, **words})
    return marks
