"""Finds a spreadsheet's headings and rows, among its titles, notes and other worksheets."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from kiosk.authoring.exhibit.findings import ExhibitError, ImportFindings
from kiosk.authoring.exhibit.headings import Headings, SourceColumn, plain
from kiosk.authoring.exhibit.model import Ring
from kiosk.authoring.exhibit.rows import SourceRow
from kiosk.authoring.exhibit.worksheets import (
    ROWS_ABOVE_HEADINGS,
    Worksheet,
    WorksheetRow,
    read_worksheets,
)
from kiosk.text import shortened


@dataclass(frozen=True)
class MapOverlay:
    """A picture that a KML file lays on the ground."""

    name: str
    content: bytes | None
    """None if it is not inside the file."""
    edges: dict[str, float]


@dataclass
class SourceTable:
    """What a spreadsheet or a file of places holds."""

    rows: list[SourceRow] = field(default_factory=list)
    languages: list[str] = field(default_factory=list)
    headings: list[str] = field(default_factory=list)
    paths: list[Ring] = field(default_factory=list)
    overlay: MapOverlay | None = None


def read_spreadsheet(
    content: bytes, headings: Headings, language: str, worksheet: str, findings: ImportFindings
) -> SourceTable:
    """Reads the named worksheet, or else the fullest one and all with the same headings."""
    sheets = [sheet for sheet in read_worksheets(content, headings.count) if sheet.rows]
    if worksheet and not any(sheet.is_delimited for sheet in sheets):
        there = ", ".join(f'"{sheet.name}"' for sheet in sheets)
        if not (sheets := [sheet for sheet in sheets if plain(sheet.name) == plain(worksheet)]):
            raise ExhibitError(f'There is no worksheet "{worksheet}". There are: {there}.')
    if not sheets:
        raise ExhibitError("The spreadsheet is empty.")
    tops = [(sheet, *heading_row(sheet, headings)) for sheet in sheets]
    best = max(tops, key=lambda top: headings.count(top[2]))[2]
    if not headings.count(best):
        seen = ", ".join(f'"{shortened(text)}"' for text in best.values())
        raise ExhibitError(
            f'No column is headed "Title". The headings seem to be: {seen}. '
            'Rename one, or map it with --column "HEADING=title".'
        )

    def known(row: dict[int, str]) -> set[str]:
        return {plain(text) for text in row.values() if headings.meaning(text)}

    # A list of donors may well have a column of names, and must not become objects.
    read = [top for top in tops if known(top[2]) == known(best)]
    findings.notes += [
        f'The worksheet "{sheet.name}" is not used, as it has other headings.'
        for sheet, _, row in tops
        if known(row) != known(best)
    ]
    table = SourceTable()
    for sheet, number, row in read:
        columns, languages = headings.columns(row, language, findings)
        table.languages = table.languages or languages
        table.headings += row.values()
        suffix = f' of "{sheet.name}"' if read[1:] else ""
        table.rows += _rows_below(sheet, number, columns, suffix, findings)
    return table


def _texts(row: WorksheetRow) -> dict[int, str]:
    return {column: " ".join(cell.text.split()) for column, cell in row.items() if cell.text}


def heading_row(sheet: Worksheet, headings: Headings) -> tuple[int, dict[int, str]]:
    """The first row with the most known headings, or failing that with the most cells."""
    top = [(n, _texts(sheet.rows[n])) for n in sorted(sheet.rows)[:ROWS_ABOVE_HEADINGS]]
    best = max(top, key=lambda pair: headings.count(pair[1]))
    return best if headings.count(best[1]) else max(top, key=lambda pair: len(pair[1]))


def _rows_below(
    sheet: Worksheet, top: int, columns: list[SourceColumn], suffix: str, findings: ImportFindings
) -> Iterator[SourceRow]:
    headings, used = _texts(sheet.rows[top]), {column.number for column in columns}
    headless = set()
    for number in sorted(n for n in sheet.rows if n > top):
        cells, where = sheet.rows[number], f"Row {number}{suffix}"
        above = sheet.rows.get(number - 1, {})
        if 0 in cells:
            findings.mistakes.append(f"{where}: {cells[0].fault}")
        elif sheet.is_delimited and max(cells) > max(headings):
            findings.mistakes.append(
                f"{where}: There are more cells than headings. Give each column a heading, "
                "and put quotation marks around a text that has a comma or a semicolon."
            )
        elif len(cells) == 1 and next(iter(cells.values())).is_wide:
            findings.notes.append(f"{where} is left out, as it is one merged cell.")
        elif _texts(cells) != headings:
            headless |= cells.keys() - headings.keys()
            # A row is new unless all that it has is merged down from the row above.
            if any(cells[n] is not above.get(n) for n in cells.keys() & used):
                yield SourceRow(where, cells, columns)
    if headless:
        from openpyxl.utils import get_column_letter

        letters = ", ".join(map(get_column_letter, sorted(headless)))
        findings.notes.append(f"Columns{suffix} with no heading are not used: {letters}.")
