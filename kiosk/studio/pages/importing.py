"""Brings in a spreadsheet or a file of places, with its media."""

import asyncio
from functools import cached_property
from pathlib import Path

from nicegui import html, ui
from nicegui.elements.upload_files import FileUpload

from kiosk.authoring.exhibit.findings import EditsAtRiskError
from kiosk.authoring.exhibit.headings import FIELDS, IGNORE, TRANSLATED
from kiosk.studio.pages.base import DraftPage
from kiosk.studio.pages.parts import (
    LIMIT,
    box,
    button,
    labelled,
    language_of,
    listed,
    note,
    panel,
    upload,
)
from kiosk.studio.sources import SOURCE_SUFFIXES, ColumnGuess, guess_columns, import_source
from kiosk.text import counted, shortened


class ImportPage(DraftPage):
    section = "import"

    @cached_property
    def _inbox(self) -> Path:
        return self.workspace.new_scratch()

    async def draw(self) -> None:
        html.h1("Import")
        what = (
            "Add a spreadsheet (XLSX, ODS or CSV) or places (KML, KMZ, GeoJSON or GPX), with the "
            f"photographs, sound and film that it names. Each file can be up to {LIMIT}."
        )
        with panel("Files", what):
            upload("Choose files, or drop them here", self._take, self.refuse, many=True).classes(
                "large"
            )
            self._files = ui.label()
        self._step = box("step")

    async def _take(self, file: FileUpload) -> None:
        with self.working("Reading…"):
            path = await self.receive(file, self._inbox)
            names = sorted(each.name for each in self._inbox.iterdir() if each.is_file())
            self._files.text = (
                f"{counted(len(names), 'file')}: {', '.join(names[:8])}{'…' * bool(names[8:])}"
            )
            if path.suffix.lower() in SOURCE_SUFFIXES:
                self._draw_columns(path, await asyncio.to_thread(guess_columns, self.draft, path))

    def _draw_columns(self, source: Path, guesses: list[ColumnGuess]) -> None:
        options, choices = _meanings(self.draft.exhibit.languages, guesses), {}
        with self._step.clear(), panel("Which column is which?", f"These are in {source.name}."):
            for guess in guesses:
                with box("item mapping"):
                    with box("grow"):
                        ui.label(guess.heading).classes("title")
                        note(shortened(guess.example))
                    select = ui.select(options, value=guess.meaning).props("outlined dense")
                    choices[guess] = labelled(select, f"Column {guess.heading}")

            async def run() -> None:
                changed = {g: each.value for g, each in choices.items() if each.value != g.meaning}
                await self._import(source, [f"{g.heading}={to}" for g, to in changed.items()])

            with box("buttons"):
                button("Import", run, "done", main=True)

    async def _import(self, source: Path, columns: list[str]) -> None:
        accepted: list[str] = []
        with self.working(failure="Nothing was changed. Mend these first"):
            while True:
                try:
                    notes = await self.save(
                        lambda: import_source(self.draft, source, columns, accepted, self.tab)
                    )
                    break
                except EditsAtRiskError as error:
                    accepted[:] = error.lines
                if not await self.ask("The import would overwrite edits", accepted, "Overwrite"):
                    self.say("Nothing was changed")
                    return
            has = counted(len(self.draft.exhibit.objects), "object")
            with self._step.clear(), panel(f"Imported. The exhibit has {has}."):
                listed(notes)
                with box("buttons"):
                    button("See the objects", lambda: self.go(self.address("objects")), main=True)


def _meanings(languages: list[str], guesses: list[ColumnGuess]) -> dict[str, str]:
    """What a column can be, as `--column` takes it and in words."""
    guessed = (guess.meaning.partition(" (")[2].rstrip(")") for guess in guesses)
    tags = list(dict.fromkeys([*languages, *filter(None, guessed)]))
    options = {IGNORE: "Not used"}
    for field in FIELDS:
        name = "What the photo shows" if field == "alt" else field.capitalize()
        if field in TRANSLATED:
            options |= {f"{field} ({tag})": f"{name} in {language_of(tag)}" for tag in tags}
        if field not in TRANSLATED or any(guess.meaning == field for guess in guesses):
            options[field] = name
    return options
