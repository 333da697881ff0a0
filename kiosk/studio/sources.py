"""Imports a spreadsheet or a file of places that staff have uploaded. Every call blocks."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from kiosk.authoring.exhibit.findings import EditsAtRiskError, ExhibitError, ImportFindings
from kiosk.authoring.exhibit.headings import IGNORE, Headings
from kiosk.authoring.exhibit.importing import ImportOptions, import_file, read_table
from kiosk.authoring.exhibit.media import ASSETS
from kiosk.authoring.exhibit.model import RECORD
from kiosk.authoring.exhibit.places import PLACE_SUFFIXES
from kiosk.authoring.exhibit.spreadsheet import heading_row
from kiosk.authoring.exhibit.worksheets import read_worksheets
from kiosk.studio.draft import StoryDraft, link

SOURCE_SUFFIXES = (".xlsx", ".ods", ".csv", ".tsv", *PLACE_SUFFIXES)


@dataclass(frozen=True)
class ColumnGuess:
    heading: str
    meaning: str
    """As `--column` takes it, such as `text (cy)`."""
    example: str


def guess_columns(draft: StoryDraft, source: Path) -> list[ColumnGuess]:
    """What an import would take each column for. Raises `ExhibitError`."""
    last = draft.record.imported
    try:
        table = read_table(source, ImportOptions(), last, ImportFindings())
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
    draft: StoryDraft, source: Path, columns: Sequence[str], accepted: Sequence[str], tab: str
) -> list[str]:
    """Returns its notes. Raises `EditsAtRiskError` unless all that it overwrites is `accepted`."""

    def run(*, overwrite: bool) -> list[str]:
        options = ImportOptions(columns=columns, overwrite=overwrite, keeps_map=True)
        return import_file(draft.folder, source, options).notes

    with draft.changing(f"Import {source.name}", tab, [RECORD]):
        at_risk: list[str] = []
        with suppress(ExhibitError):
            try:
                draft.build()
            except EditsAtRiskError as error:
                at_risk += error.lines
        draft.keep_media()
        # A sheet that was downloaded here names the story's own copies.
        for path in (draft.folder / ASSETS).glob("*"):
            link(path, source.parent / ASSETS / path.name)
        try:
            return run(overwrite=False)
        except EditsAtRiskError as error:
            at_risk = list(dict.fromkeys([*error.lines, *at_risk]))
        if not set(at_risk) <= set(accepted):
            raise EditsAtRiskError(*at_risk)
        return run(overwrite=True)


def _untitled_columns(source: Path, headings: Headings) -> list[ColumnGuess]:
    """Those of a spreadsheet in which no heading is known for a title."""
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
