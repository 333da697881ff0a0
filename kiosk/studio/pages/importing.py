"""Brings in spreadsheets and files of places, with their media."""

import asyncio
from functools import cached_property
from pathlib import Path

from nicegui import ui

from kiosk.authoring.exhibit.findings import EditsAtRiskError, ExhibitError
from kiosk.authoring.exhibit.headings import FIELDS, IGNORE, TRANSLATED
from kiosk.authoring.exhibit.importing import ImportOptions
from kiosk.studio.guard import UPLOAD_LIMIT
from kiosk.studio.importing import SOURCE_SUFFIXES, ColumnGuess, guess_columns, import_source
from kiosk.studio.pages.base import DraftPage
from kiosk.studio.pages.widgets import (
    box,
    bullet_list,
    button,
    labelled,
    language_in_english,
    note,
    panel,
)
from kiosk.text import counted, shortened

_OF_FILES = (
    "Add a spreadsheet (XLSX, ODS or CSV) or a file of places (KML, KMZ, GeoJSON or GPX), and the "
    f"photographs, sound and film that it names. Each file can be up to {UPLOAD_LIMIT}."
)
_WAYS = {
    "add": "Add and update. Nothing is removed.",
    "replace": "Replace what was imported before. Any of it that this file lacks is removed.",
}
_FIELD_NAMES = {"alt": "Description", "audio": "Sound", "photo": "Photograph"}
"""Those that the editor calls by another name."""
_MOST_NAMED = 6


class ImportPage(DraftPage):
    section = "import"

    @cached_property
    def _uploads(self) -> Path:
        return self.workspace.new_scratch()

    async def draw(self) -> None:
        self.heading("Import")
        with panel("Files", _OF_FILES):
            choose = self.upload("Choose files, or drop them here", self._take, (), self._uploads)
            choose.classes("large")
            self._files = ui.label().props("aria-live=polite")
        self._sources = box("stack")
        self._panels: dict[Path, ui.element] = {}

    async def _take(self, path: Path) -> None:
        names = sorted(each.name for each in self._uploads.iterdir() if each.is_file())
        named = ", ".join(names[:_MOST_NAMED]) + "…" * bool(names[_MOST_NAMED:])
        if self.is_closed:
            return
        self._files.text = f"{counted(len(names), 'file')}: {named}"
        if not any(name.lower().endswith(SOURCE_SUFFIXES) for name in names):
            self._files.text += (
                ". Now add a spreadsheet or a file of places, of a kind named above."
            )
        if path.suffix.lower() in SOURCE_SUFFIXES:
            guesses = await asyncio.to_thread(guess_columns, self.draft, path)
            if not self.is_closed:
                self._draw_columns(path, guesses)

    def _panel_for(self, source: Path) -> ui.element:
        """Each spreadsheet or file of places has a panel of its own. This empties it."""
        if source not in self._panels:
            with self._sources:
                self._panels[source] = box("stack")
        return self._panels[source].clear()

    def _draw_columns(self, source: Path, guesses: list[ColumnGuess]) -> None:
        meanings = _meanings(self.draft.exhibit.languages, guesses)
        choices: dict[ColumnGuess, ui.select] = {}

        async def run() -> None:
            with self.working(failure="Nothing was imported"):
                if not any(each.value.startswith("title") for each in choices.values()):
                    raise ExhibitError("Choose the column that has the objects' titles.")
                changed = {g: each.value for g, each in choices.items() if each.value != g.meaning}
                columns = [f"{guess.heading}={meaning}" for guess, meaning in changed.items()]
                only_adds = way.value == "add" and bool(self.draft.record.imported.objects)
                await self._import(source, ImportOptions(columns=columns, only_adds=only_adds))

        where = f"These are the columns of {source.name}."
        with self._panel_for(source), panel("Which column is which?", where):
            for guess in guesses:
                with box("row-of-list mapping"):
                    with box("grow"):
                        ui.label(guess.heading).classes("title")
                        note(shortened(guess.example))
                    select = ui.select(meanings, value=guess.meaning).props("outlined dense")
                    choices[guess] = labelled(select, f"Column {guess.heading}")
            way = labelled(ui.radio(_WAYS, value="add"), "What to do with earlier imports")
            way.classes("ways").visible = bool(self.draft.record.imported.objects)
            with box("buttons"):
                button(f"Import {source.name}", run, "done", main=True)

    async def _import(self, source: Path, options: ImportOptions) -> None:
        tab, accepted = self.tab, list[str]()
        while tab.uploads:
            tab.say("Waiting for the files…")
            await asyncio.sleep(0.2)
        while not self.is_closed:
            try:
                notes = await self.save(
                    lambda: import_source(self.draft, source, options, accepted, tab.id)
                )
            except EditsAtRiskError as error:
                accepted[:] = error.lines
            else:
                self._draw_result(source, notes)
                return
            title, words = "The import would overwrite edits", "Undo can bring them back."
            if not await tab.ask(title, words, "Overwrite", listed=accepted):
                tab.say("Nothing was imported")
                return

    def _draw_result(self, source: Path, notes: list[str]) -> None:
        if self.is_closed:
            return
        has = f"The exhibit now has {counted(len(self.draft.exhibit.objects), 'object')}."
        with self._panel_for(source), panel(f"{source.name} is imported", has) as result:
            bullet_list(notes)
            with box("buttons"):
                button("See the objects", lambda: self.tab.go(self.address("objects")), main=True)
        self.tab.focus(result, scroll=True)


def _meanings(languages: list[str], guesses: list[ColumnGuess]) -> dict[str, str]:
    """What a column can be, as `--column` takes it and in words."""
    guessed = (guess.meaning.partition(" (")[2].rstrip(")") for guess in guesses)
    tags = list(dict.fromkeys([*languages, *filter(None, guessed)]))
    options = {IGNORE: "Not used"}
    for field in FIELDS:
        name = _FIELD_NAMES.get(field, field.capitalize())
        if field in TRANSLATED:
            options |= {f"{field} ({t})": f"{name} in {language_in_english(t)}" for t in tags}
        if field not in TRANSLATED or any(guess.meaning == field for guess in guesses):
            options[field] = name
    return options
