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
from kiosk.studio.pages.parts import box, labelled, note, panel

_OWN_FILE = "story/own.rea"
_PAUSE_SECONDS = 0.6
_MOST_LISTED = 100


class ReaPage(DraftPage):
    section = "rea"

    async def draw(self) -> None:
        draft = self.draft
        names = draft.rea_files() or [_OWN_FILE]
        names += [SCRIPT] * (draft.is_exhibit and (draft.folder / SCRIPT).exists())
        self.item = self.item if self.item in names else names[0]
        self._saved, self._turn = draft.text_of(self.item), asyncio.Lock()
        with box("heading"):
            html.h1("Rea")
            choice = ui.select(names, label="File", value=self.item).props("outlined dense")
            choice.on_value_change(lambda event: self._turn_to(event.value))
        is_generated = draft.is_exhibit and self.item == SCRIPT
        if is_generated:
            note("This file is made from the objects, so change those instead.")
        elif draft.is_exhibit:
            note("Cards that you write here join those of the objects. Most exhibits need none.")
        self._editor = ui.codemirror(self._saved or "", line_wrapping=True, on_change=self._typed)
        labelled(self._editor, "Rea").classes("rea").enabled = not is_generated
        note("To leave the editor by keyboard, press Escape and then Tab.")
        with panel("Diagnostics"):
            self._list = box("diagnostics")
            with self._list:
                note("Checking…")
        ui.timer(0, self._check, once=True)

    async def _turn_to(self, name: str) -> None:
        await self._save()
        self.item = name
        await self.redraw()

    async def _typed(self) -> None:
        editor, text = self._editor, self._editor.value
        self.say("Saving…")
        await asyncio.sleep(_PAUSE_SECONDS)
        if editor is self._editor and text == editor.value:
            await self._save()
            await self._check()

    async def _save(self) -> None:
        async with self._turn:
            name, text = self.item, self._editor.value
            write = partial(self.draft.write_rea, name, new=text, tab=self.tab)
            with self.working(failure="That is not saved"):
                if text == (self._saved or ""):
                    self.say("")
                elif await self.save_over(self._saved, write):
                    self._saved = text

    async def _check(self) -> None:
        editor, text, stops = self._editor, self._editor.value, list[str]()
        try:
            found = await asyncio.to_thread(self.draft.diagnostics)
        except (ExhibitError, PackageError, OSError) as error:
            found, stops = [], str(error).splitlines()
        if editor.is_deleted or text != editor.value:
            return
        editor.decorations = _decorations(text, [d for d in found if d.file == self.item])
        with self._list.clear():
            for line in stops[:_MOST_LISTED]:
                ui.label(line).classes("problem")
            for each in found[:_MOST_LISTED]:
                with html.button().classes(f"diagnostic {_tone(each)}") as row:
                    note(f"{each.severity.capitalize()} in {each.file}, line {each.line}")
                    ui.label(f"{each.message} {each.hint}")
                row.on("click", partial(self._show, each))
            if not (found or stops):
                ui.label("No mistakes were found.").classes("good")

    async def _show(self, diagnostic: Diagnostic) -> None:
        if diagnostic.file != self.item:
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
