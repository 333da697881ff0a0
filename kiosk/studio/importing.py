"""Imports a spreadsheet or a file of places that staff have uploaded. Every call blocks."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from kiosk.authoring.exhibit.findings import EditsAtRiskError, ExhibitError, ImportFindings
from kiosk.authoring.exhibit.headings import IGNORE, Headings
from kiosk.authoring.exhibit.importing import ImportOptions, import_file, read_table
from kiosk.authoring.exhibit.media import ASSETS
from kiosk.authoring.exhibit.model import RECORD
from kiosk.authoring.exhibit.places import PLACE_SUFFIXES
from kiosk.authoring.exhibit.spreadsheet import heading_row
from kiosk.authoring.exhibit.worksheets import read_worksheets
from kiosk.studio.draft import StoryDraft, link_or_copy

SOURCE_SUFFIXES = (".xlsx", ".xls", ".ods", ".csv", ".tsv", *PLACE_SUFFIXES)
"""An XLS file is read only to say that it must be saved as XLSX."""


@dataclass(frozen=True)
class ColumnGuess:
    """What an import would take a column for, with one of its cells."""

    heading: str
    meaning: str
    """As `--column` takes it, such as `text (cy)`."""
    example: str


def guess_columns(draft: StoryDraft, source: Path) -> list[ColumnGuess]:
    """Reads a file's headings. Raises `ExhibitError`."""
    last = draft.record.imported
    try:
        table = read_table(
            source, ImportOptions(language=_usual_language(draft)), last, ImportFindings()
        )
    except ExhibitError:
        if source.suffix.lower() in PLACE_SUFFIXES:
            raise
        return _untitled_columns(source, Headings(last.columns))
    meanings, examples = {}, dict[str, str]()
    for row in table.rows:
        for each in row.columns:
            meanings[each.heading] = f"{each.field} ({each.language})".removesuffix(" ()")
            if cell := row.cells.get(each.number):
                examples.setdefault(each.heading, cell.text)
    return [
        ColumnGuess(heading, meanings.get(heading, IGNORE), examples.get(heading, ""))
        for heading in dict.fromkeys(table.headings)
    ]


def import_source(
    draft: StoryDraft, source: Path, options: ImportOptions, accepted: Sequence[str], tab: str
) -> list[str]:
    """Imports a file as one change, and returns its notes.

    Raises `EditsAtRiskError` unless every edit that it would overwrite is in `accepted`.
    """
    options = replace(options, language=_usual_language(draft), keeps_map=True)

    def run(*, overwrite: bool) -> list[str]:
        return import_file(draft.folder, source, replace(options, overwrite=overwrite)).notes

    with draft.changing(f"Import {source.name}", tab, [RECORD]):
        at_risk: list[str] = []
        with suppress(ExhibitError):
            try:
                draft.build()
            except EditsAtRiskError as error:
                at_risk += error.lines
        draft.keep_media()
        # A spreadsheet that was downloaded here names the story's own copies.
        for path in (draft.folder / ASSETS).glob("*"):
            link_or_copy(path, source.parent / ASSETS / path.name)
        try:
            return run(overwrite=False)
        except EditsAtRiskError as error:
            at_risk = list(dict.fromkeys([*error.lines, *at_risk]))
        if not set(at_risk) <= set(accepted):
            raise EditsAtRiskError(*at_risk)
        return run(overwrite=True)


def _usual_language(draft: StoryDraft) -> str:
    """The language of a plain "Title" column, if the exhibit has no English for it to be."""
    languages = draft.exhibit.languages
    return "" if "en" in languages else languages[0]


def _untitled_columns(source: Path, headings: Headings) -> list[ColumnGuess]:
    """The columns of a spreadsheet in which no heading is known for a title."""
    sheets = [each for each in read_worksheets(source.read_bytes(), headings.count) if each.rows]
    if not sheets:
        raise ExhibitError("The spreadsheet is empty.")
    number, row = heading_row(sheets[0], headings)
    below, guesses = sheets[0].rows.get(number + 1, {}), []
    for column, heading in row.items():
        known = headings.meaning(heading)
        meaning = f"{known.field} ({known.tag})".removesuffix(" ()") if known else IGNORE
        guesses.append(ColumnGuess(heading, meaning, below[column].text if column in below else ""))
    return guesses
